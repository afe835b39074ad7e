#include "core/chronicle.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "core/goodbye.hpp"

namespace pawl::server {
namespace {

bool hasBreakLimit(const JointDef& joint) {
    const auto isLimit = [](const auto& limit) { return limit && std::isfinite(*limit); };
    return isLimit(joint.settings.breakForce) || isLimit(joint.settings.breakTorque);
}

template <class Key, class Value>
Optional<Value> copyFromMap(const std::map<Key, Value>& map, const Key& key) {
    const auto found = map.find(key);
    return found == map.end() ? std::nullopt : Optional<Value>(found->second);
}

}  // namespace

Chronicle::Chronicle(const World& world) : world_(world), record_{.since = world.tick()} {
    for (const EntityType type : {EntityType::joint, EntityType::link}) {
        for (const Id id : world.list(type)) copyDefinition(type, id);
    }
}

void Chronicle::afterTick(std::span<const Command> commands, const TickResult& result) {
    followEdits(commands, result);
    for (const Event& event : result.events) {
        if (event.type == EventType::jointBreak || event.type == EventType::beltBreak) {
            noteMishap(record_.breaks, event);
        } else if (event.type == EventType::bodyDisabled) {
            noteMishap(record_.disabled, event);
        }
    }
    for (const Change& change : result.changes) copyDefinition(change.type, change.id);
    if (!result.changes.empty()) {
        std::erase_if(record_.disabled.latest, [&](const Mishap& each) {
            const Id body = each.event.subject;
            return !world_.find(EntityType::body, body) || world_.body(body).enabled;
        });
    }
    record_.costs = result.costs;
}

void Chronicle::noteRulesError(const std::string& error) {
    const std::string message = cutText(error, maxErrorBytes);
    std::deque<RulesError>& errors = record_.rulesErrors;
    std::erase_if(errors, [&](const RulesError& each) { return each.message == message; });
    errors.push_back({world_.tick(), message});
    if (errors.size() > maxRulesErrors) errors.pop_front();
}

void Chronicle::noteMishap(Mishaps& list, const Event& event) {
    Mishap mishap{world_.tick(), event, copyFromMap(joints_, event.subject),
                  copyFromMap(links_, event.subject)};
    if (mishap.joint) {
        // A command may have given them by name.
        mishap.joint->bodyA = event.bodyA;
        mishap.joint->bodyB = event.bodyB;
    }
    if (event.bodyB && world_.find(EntityType::body, event.bodyB)) {
        const BodyState body = world_.body(event.bodyB);
        mishap.pose = wire::BodyPose{body.id, body.position, body.angle, body.awake};
    }
    list.latest.push_back(std::move(mishap));
    if (list.latest.size() > maxMishaps) list.latest.pop_front();
    ++list.total;
}

void Chronicle::copyDefinition(EntityType type, Id id) {
    if (type != EntityType::joint && type != EntityType::link) return;
    joints_.erase(id);
    links_.erase(id);
    const std::size_t count = joints_.size() + links_.size();
    if (count >= maxDefinitions || !world_.find(type, id)) return;
    if (type == EntityType::link) {
        links_.emplace(id, world_.linkDef(id));
    } else if (JointDef joint = world_.jointDef(id);
               hasBreakLimit(joint) || count < maxDefinitions / 2) {
        joints_.emplace(id, std::move(joint));
    }
}

void Chronicle::followEdits(std::span<const Command> commands, const TickResult& result) {
    std::map<std::string, Id> brokenByName;
    for (const Event& event : result.events) {
        if (event.type == EventType::jointBreak)
            brokenByName[world_.name(event.subject)] = event.subject;
    }
    if (brokenByName.empty()) return;
    for (std::size_t index = 0; index < commands.size(); ++index) {
        if (!result.outcomes[index].ok()) continue;
        for (const Operation& operation : commands[index].operations)
            followEdit(operation, brokenByName);
    }
}

// Each joint that this touches is among the tick's changes, so its copy is made anew afterwards.
void Chronicle::followEdit(const Operation& operation,
                           const std::map<std::string, Id>& brokenByName) {
    const auto resolve = [&](Id id, const std::string& name) {
        return id || name.empty() ? id : copyFromMap(brokenByName, name).value_or(Id{});
    };
    if (const auto* made = std::get_if<JointDef>(&operation)) {
        if (const Id id = resolve(made->id, made->name)) (joints_[id] = *made).id = id;
    } else if (const auto* edit = std::get_if<SetJoint>(&operation)) {
        const auto found = joints_.find(resolve(edit->joint.id, edit->joint.name));
        if (found == joints_.end()) return;
        JointSettings& settings = found->second.settings;
        if (edit->settings.breakForce) settings.breakForce = edit->settings.breakForce;
        if (edit->settings.breakTorque) settings.breakTorque = edit->settings.breakTorque;
    }
}

}  // namespace pawl::server
