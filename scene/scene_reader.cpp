#include <algorithm>
#include <map>

#include "binder.hpp"
#include "importing/formats.hpp"
#include "pawl/protocol/json.hpp"
#include "pawl/protocol/text.hpp"
#include "rube/rube.hpp"

namespace pawl::protocol {
namespace {

constexpr auto sceneKeys =
    nameList("bodies", "joints", "parts", "links", "controls", "script", "$schema", "build_rules");
constexpr auto scriptKeys = nameList("tick", "sender", "sequence");

class SceneReader {
public:
    explicit SceneReader(const Document& document) : document_(&document), binder_(document) {}

    Scene read() {
        scene_.source = document_->source;
        binder_.members(document_->root(), typeOf<WorldSettings>(), &scene_.settings, sceneKeys);
        setUpBuildRules();
        setUp<BodyDef>("bodies", limits::bodies);
        setUp<JointDef>("joints", limits::joints);
        setUp<PartDef>("parts", limits::parts);
        setUp<LinkDef>("links", limits::links);
        setUp<BindControl>("controls", limits::joints);
        binder_.setCheckRanges(false);
        forEachIn("script", maxScriptCommands, [&](const Node& item) { scripted(item); });
        for (auto& [tick, entry] : scriptByTick_) {
            scene_.script.push_back(std::move(entry));
        }
        return std::move(scene_);
    }

private:
    void forEachIn(std::string_view key, std::size_t maxSize,
                   const std::function<void(const Node&)>& visit) {
        const Node* list = document_->find(document_->root(), key);
        if (list != nullptr && list->type != Node::Type::null) {
            binder_.forEachItem(*list, {.name = key, .maxSize = maxSize}, sizeof(Operation), visit);
        }
    }

    template <class Definition>
    void setUp(std::string_view key, std::size_t maxSize) {
        const Node* list = document_->find(document_->root(), key);
        const std::size_t before = scene_.setup.size();
        forEachIn(key, maxSize, [&](const Node& item) {
            scene_.setup.reserve(before + list->size());
            Operation& operation = scene_.setup.emplace_back(std::in_place_type<Definition>);
            binder_.members(item, *typeOf<Operation>().inner[operation.index()],
                            std::get_if<Definition>(&operation));
            scene_.setupLines.push_back(item.line);
        });
    }

    void setUpBuildRules() {
        const Node* rules = document_->find(document_->root(), "build_rules");
        if (rules == nullptr || rules->type == Node::Type::null) {
            return;
        }
        SetBuildRules stated;
        binder_.read(*rules, stated.rules, "build_rules");
        scene_.setup.emplace_back(std::move(stated));
        scene_.setupLines.push_back(rules->line);
    }

    void scripted(const Node& item) {
        ScriptedCommand entry;
        entry.line = item.line;
        binder_.command(item, entry.command, scriptKeys);
        const Node* tick = document_->find(item, "tick");
        if (tick == nullptr) {
            binder_.fail(item, ErrorCode::invalid,
                         "\"tick\" is missing; 0 is before the first step");
        }
        binder_.read(*tick, entry.tick, "tick");
        if (const Node* sender = document_->find(item, "sender")) {
            binder_.read(*sender, entry.command.player, "sender");
        }
        if (const Node* sequence = document_->find(item, "sequence")) {
            binder_.read(*sequence, entry.command.sequence, "sequence");
        }
        const Tick at = entry.tick;
        scriptByTick_.emplace(at, std::move(entry));
    }

    const Document* document_;
    Binder binder_;
    Scene scene_;
    /// Keeps one tick's commands in the order in which they were written.
    std::multimap<Tick, ScriptedCommand> scriptByTick_;
};

/// An operation, seen through its description.
struct Described {
    const TypeInfo& type;
    const void* value;

    explicit Described(const Operation& operation)
        : type(*typeOf<Operation>().inner[operation.index()]),
          value(typeOf<Operation>().contents(&operation)) {}

    /// "body" for create_body.
    [[nodiscard]] std::string_view noun() const { return type.op.substr(type.op.find('_') + 1); }

    [[nodiscard]] std::string_view name() const {
        for (const FieldInfo& field : type.fields) {
            if (field.name == "name" && field.type->kind == Kind::text) {
                return *static_cast<const std::string*>(field.in(value));
            }
        }
        return {};
    }
};

/// A near miss for the first name that the operation uses and the scene does not define.
std::string suggestName(const Scene& scene, const Described& failed) {
    for (const FieldInfo& field : failed.type.fields) {
        if (field.type != &typeOf<Ref>()) {
            continue;
        }
        const std::string& wanted = static_cast<const Ref*>(field.in(failed.value))->name;
        std::vector<std::string_view> names;
        for (const Operation& operation : scene.setup) {
            const Described each(operation);
            if (field.name.starts_with(each.noun()) && !each.name().empty()) {
                names.push_back(each.name());
            }
        }
        if (!wanted.empty() && std::find(names.begin(), names.end(), wanted) == names.end()) {
            return didYouMean(wanted, names);
        }
    }
    return {};
}

[[noreturn]] void placeInScene(const Scene& scene, const SetupError& error) {
    const auto failedAt = scene.setup.begin() + static_cast<std::ptrdiff_t>(error.operation());
    const Described failed(*failedAt);
    std::string entity = std::string(failed.noun()) + " " + quote(failed.name());
    if (std::holds_alternative<SetBuildRules>(*failedAt)) {
        entity = failed.noun();
    } else if (failed.name().empty()) {
        const auto index = std::count_if(scene.setup.begin(), failedAt, [&](const Operation& each) {
            return each.index() == failedAt->index();
        });
        entity = (failed.noun() == "body" ? "bodie" : std::string(failed.noun())) + "s[" +
                 std::to_string(index) + "]";
    }
    std::string cause = error.what();
    if (!cause.starts_with(entity)) {
        cause = entity + ": " + cause;
    }
    if (error.code() == ErrorCode::notFound) {
        cause += suggestName(scene, failed);
    }
    failAt(scene.source, scene.setupLines[error.operation()], error.code(), cause);
}

[[noreturn]] void refuseTiledFile(std::string_view source) {
    failAt(source, 1, ErrorCode::invalid,
           "this looks like a Tiled map, and this program reads scenes without pawl::tiled; "
           "`pawl convert` makes a Pawl scene of it");
}

}  // namespace

Scene readScene(std::string_view text, std::string_view source) {
    if (isXml(text)) {
        refuseTiledFile(source);
    }
    return readScene(parseDocument(text, source));
}

Scene readScene(const Document& document) {
    if (isTiledFile(document)) {
        refuseTiledFile(document.source);
    }
    return rube::recognizes(document) ? rube::readExport(document) : SceneReader(document).read();
}

World makeWorld(const Scene& scene, Execution execution) {
    try {
        return World(scene.settings, scene.setup, execution);
    } catch (const SetupError& error) {
        if (error.operation() < scene.setupLines.size()) {
            placeInScene(scene, error);
        }
        throw;
    } catch (const Error& error) {
        throw Error(error.code(), scene.source + ": " + error.what());
    }
}

}  // namespace pawl::protocol
