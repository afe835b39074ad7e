#include "differences.hpp"

#include <algorithm>

namespace pawl::replay {

using namespace protocol;

namespace {

constexpr std::size_t maxTouching = 5;

/// Copies only the labels from a loaded world, since loading might change the values.
void addLabels(StateImage& image) {
    StateImage labelled;
    try {
        labelled = World(image).labelledImage();
    } catch (const Error&) {
        return;
    }
    for (TableImage& table : image.tables) {
        for (TableImage& source : labelled.tables) {
            if (source.id == table.id && source.slots == table.slots) {
                table.labels = std::move(source.labels);
                table.entities = std::move(source.entities);
            }
        }
    }
}

/// Empty if neither image has a name for it.
std::string nameIn(const StateImage& a, const StateImage& b, Id id) {
    for (const StateImage* image : {&a, &b}) {
        for (const TableImage& table : image->tables) {
            const auto row = std::find(table.entities.begin(), table.entities.end(), id);
            if (table.name == "names" && row != table.entities.end() && !table.labels.empty()) {
                return table.labels[row - table.entities.begin()];
            }
        }
    }
    return {};
}

bool mentions(const Operation& operation, const Ref& subject) {
    if (const auto* write = std::get_if<SetValue>(&operation)) {
        return !subject.id && subject.name == "value \"" + write->key + '"';
    }
    const TypeInfo& type = *typeOf<Operation>().inner[operation.index()];
    const void* held = typeOf<Operation>().contents(&operation);
    return std::any_of(type.fields.begin(), type.fields.end(), [&](const FieldInfo& field) {
        Ref ref;
        if (field.type == &typeOf<Ref>()) {
            ref = *static_cast<const Ref*>(field.in(held));
        } else if (field.type->kind == Kind::id) {
            ref.id = *static_cast<const Id*>(field.in(held));
        } else if (field.type->kind == Kind::text) {
            ref.name = *static_cast<const std::string*>(field.in(held));
        }
        return ref.id ? ref.id == subject.id : !ref.name.empty() && ref.name == subject.name;
    });
}

}  // namespace

void compareStates(Divergence& found, StateImage a, StateImage b) {
    addLabels(a);
    addLabels(b);
    found.differences = compareImages(a, b);
    // World-wide counters come first in an image, and no command names those.
    const auto named =
        std::find_if(found.differences.begin(), found.differences.end(),
                     [](const auto& each) { return each.id || each.table == "values"; });
    if (named != found.differences.end()) {
        found.subject.id = named->id;
        found.subject.name = named->id ? nameIn(a, b, named->id) : named->entity;
    }
}

void noteTouching(Divergence& found, const SealedTick& sealed) {
    if (sealed.tick > found.tick) {
        return;
    }
    for (const Command& command : sealed.commands) {
        for (const Operation& operation : command.operations) {
            if (mentions(operation, found.subject)) {
                found.touching.push_back(
                    {sealed.tick - 1, {{operation}, command.player, command.sequence}});
            }
            if (found.touching.size() > maxTouching) {
                found.touching.erase(found.touching.begin());
            }
        }
    }
}

bool Divergence::commandsDiffer() const {
    return !identical(sides[0].commands, sides[1].commands);
}

}  // namespace pawl::replay
