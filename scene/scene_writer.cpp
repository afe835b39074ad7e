// Writes a scene for people to read and edit: a line for each entity, and for each shape.
#include "pawl/protocol/json.hpp"

namespace pawl::protocol {
namespace {

JsonWriter shortWriter() {
    return JsonWriter(JsonWriter::Digits::fewest);
}

template <class Definition>
std::string entityJson(const Definition& definition) {
    return shortWriter().value(definition).str();
}

std::string entityJson(const BodyDef& body) {
    if (body.shapes.empty()) {
        return shortWriter().value(body).str();
    }
    BodyDef shapeless = body;
    shapeless.shapes.clear();
    std::string json = shortWriter().beginObject().members(shapeless).str();
    json += json.size() > 1 ? ",\n     \"shapes\": [" : "\"shapes\": [";
    for (const ShapeDef& shape : body.shapes) {
        json += &shape == body.shapes.data() ? "" : ",\n                ";
        json += entityJson(shape);
    }
    return json + "]}";
}

class SceneWriter {
public:
    std::string write(const Scene& scene) {
        for (const FieldInfo& field : typeOf<WorldSettings>().fields) {
            if (const void* setting = field.in(&scene.settings); field.type->count(setting) != 0) {
                addMember(field.name, shortWriter().described(*field.type, setting).str());
            }
        }
        for (const Operation& operation : scene.setup) {
            if (const auto* stated = std::get_if<SetBuildRules>(&operation);
                stated && stated->rules) {
                addMember("build_rules", entityJson(*stated->rules));
            }
        }
        addEach<BodyDef>("bodies", scene);
        addEach<JointDef>("joints", scene);
        addEach<PartDef>("parts", scene);
        addEach<LinkDef>("links", scene);
        addEach<BindControl>("controls", scene);
        std::vector<std::string> commands;
        commands.reserve(scene.script.size());
        for (const ScriptedCommand& each : scene.script) {
            commands.push_back(shortWriter()
                                   .beginObject()
                                   .member("tick", each.tick)
                                   .members(each.command)
                                   .endObject()
                                   .str());
        }
        addList("script", commands);
        return "{" + members_ + "\n}\n";
    }

private:
    void addMember(std::string_view key, std::string_view json) {
        members_ += members_.empty() ? "\n  " : ",\n  ";
        members_ += toJson(key) + ": ";
        members_ += json;
    }

    void addList(std::string_view key, const std::vector<std::string>& items) {
        std::string list;
        for (const std::string& item : items) {
            list += list.empty() ? "[\n    " : ",\n    ";
            list += item;
        }
        if (!items.empty()) {
            addMember(key, list + "\n  ]");
        }
    }

    template <class Definition>
    void addEach(std::string_view key, const Scene& scene) {
        std::vector<std::string> items;
        for (const Operation& operation : scene.setup) {
            if (const auto* definition = std::get_if<Definition>(&operation)) {
                items.push_back(entityJson(*definition));
            }
        }
        addList(key, items);
    }

    std::string members_;
};

}  // namespace

std::string sceneJson(const Scene& scene) {
    return SceneWriter().write(scene);
}

}  // namespace pawl::protocol
