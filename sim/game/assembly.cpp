#include "game/assembly.hpp"

#include "commands/operations.hpp"
#include "game/ownership.hpp"
#include "game/players.hpp"
#include "world/bodies.hpp"
#include "world/prices.hpp"

namespace pawl {
namespace {

class AssemblyFinder {
public:
    AssemblyFinder(const Simulation& sim, Slot root) : sim_(sim), pending_{root} {
        bodies_.insert(root);
    }

    Assembly find() {
        while (!pending_.empty()) {
            const Slot body = pending_.back();
            pending_.pop_back();
            sim_.cache.jointsOf.forEach(body, [&](Slot joint) { followJoint(joint); });
            sim_.cache.partsOf.forEach(body, [&](Slot part) { followPart(part); });
        }
        const State& state = sim_.state;
        return {idsOf(state.bodies, bodies_), idsOf(state.joints, joints_),
                idsOf(state.parts, parts_), idsOf(state.links, links_),
                idsOf(state.joints, attachments_)};
    }

private:
    template <class Record>
    static std::vector<Id> idsOf(const Table<Record>& table, const SlotSet& slots) {
        std::vector<Id> ids;
        slots.forEach([&](Slot slot) { ids.push_back(table[slot].id); });
        std::sort(ids.begin(), ids.end());
        return ids;
    }

    void reach(Slot body) {
        if (bodies_.contains(body) || sim_.isStatic(body)) return;
        bodies_.insert(body);
        pending_.push_back(body);
    }
    void reachEnds(const Joint& joint) {
        if (joint.tuning.attachment) return;
        reach(joint.bodyA);
        reach(joint.bodyB);
    }
    void followLink(Slot slot) {
        const Link& link = sim_.state.links[slot];
        reach(sim_.state.parts[link.partA].body);
        if (link.partB != noSlot) reach(sim_.state.parts[link.partB].body);
        if (link.joint != noSlot) reachEnds(sim_.state.joints[link.joint]);
    }
    void followJoint(Slot slot) {
        // A belt's hidden joints lag behind its links until the tick's commands are done.
        if (!sim_.state.joints[slot].id) return;
        if (sim_.state.joints[slot].tuning.attachment) return attachments_.insert(slot);
        joints_.insert(slot);
        reachEnds(sim_.state.joints[slot]);
        sim_.cache.linksOfJoint.forEach(slot, [&](Slot link) { followLink(link); });
    }
    void followPart(Slot part) {
        parts_.insert(part);
        sim_.cache.linksOfPart.forEach(part, [&](Slot link) {
            if (sim_.state.links[link].partA == part) links_.insert(link);
            followLink(link);
        });
    }

    const Simulation& sim_;
    std::vector<Slot> pending_;
    SlotSet bodies_, joints_, parts_, links_, attachments_;
};

bool losesLastEnd(const Simulation& sim, const Joint& attachment, const Assembly& assembly) {
    bool loses = false;
    for (const Slot end : {attachment.bodyA, attachment.bodyB}) {
        const Body& body = sim.state.bodies[end];
        if (body.owner != attachment.owner) continue;
        if (!std::binary_search(assembly.bodies.begin(), assembly.bodies.end(), body.id))
            return false;
        loses = true;
    }
    return loses;
}

}  // namespace

Assembly assemblyAround(const Simulation& sim, const Ref& body) {
    Assembly assembly = AssemblyFinder(sim, slotOf(sim, EntityType::body, body)).find();
    sim.meter.edits +=
        price::change * (assembly.bodies.size() + assembly.joints.size() + assembly.parts.size() +
                         assembly.links.size() + assembly.attachments.size());
    return assembly;
}

std::vector<Id> handedOverWith(const Simulation& sim, const Assembly& assembly) {
    std::vector<Id> ids;
    for (const auto* list : {&assembly.bodies, &assembly.joints, &assembly.parts, &assembly.links})
        ids.insert(ids.end(), list->begin(), list->end());
    for (const Id id : assembly.attachments) {
        if (losesLastEnd(sim, sim.state.joints[findEntity(sim, id).slot], assembly))
            ids.push_back(id);
    }
    return ids;
}

void apply(const Request& request, const TransferAssembly& op) {
    const Assembly assembly = assemblyAround(request.sim, op.body);
    const bool byPlayer = hasBudget(request.sim, findPlayer(request.sim, request.player));
    setOwner(request.sim, handedOverWith(request.sim, assembly), chooseOwner(request, op.owner),
             byPlayer);
}

void apply(const Request& request, const DestroyAssembly& op) {
    const Assembly assembly = assemblyAround(request.sim, op.body);
    for (const Id body : assembly.bodies)
        removeBody(request.sim, findEntity(request.sim, body).slot);
}

}  // namespace pawl
