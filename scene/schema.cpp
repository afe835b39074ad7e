// The JSON Schema of scenes (draft 7, which editors know best). Names, types and ranges come from
// the field lists. Defaults, and the settings of each kind of joint, come from asking a world.
#include <algorithm>

#include "binder.hpp"
#include "pawl/protocol/json.hpp"

namespace pawl::protocol {
namespace {

/// Pieces of JSON: the items of a list, or the members of an object.
using Parts = std::vector<std::string>;
using Words = std::vector<std::string_view>;

std::string enclose(char open, const Parts& parts, char close) {
    constexpr std::size_t longestLine = 110;
    std::string flat;
    for (const std::string& part : parts) {
        flat += flat.empty() ? "" : ", ";
        flat += part;
    }
    if (flat.size() <= longestLine && flat.find('\n') == std::string::npos) {
        return open + flat + close;
    }
    std::string tall(1, open);
    for (const std::string& part : parts) {
        tall += tall.size() == 1 ? "\n  " : ",\n  ";
        for (const char c : part) {
            tall += c;
            tall += c == '\n' ? "  " : "";
        }
    }
    return tall + '\n' + close;
}

std::string object(const Parts& members) {
    return enclose('{', members, '}');
}
std::string array(const Parts& items) {
    return enclose('[', items, ']');
}
std::string member(std::string_view key, const std::string& json) {
    return toJson(key) + ": " + json;
}
std::string words(const Words& all) {
    return toJson(std::vector<std::string>(all.begin(), all.end()));
}
std::string typed(std::string_view type) {
    return member("type", toJson(type));
}
std::string refersTo(std::string_view definition) {
    return member("$ref", toJson("#/definitions/" + std::string(definition)));
}
bool among(std::string_view word, const Words& all) {
    return std::find(all.begin(), all.end(), word) != all.end();
}

Parts integerSchema(const TypeInfo& type, Range range) {
    const bool isSigned = type.kind == Kind::signedInteger;
    const std::uint64_t highest = ~std::uint64_t{0} >> (64 - 8 * type.size + (isSigned ? 1 : 0));
    const bool bounded = range.max < Range{}.max;
    const std::int64_t lowest = isSigned ? -static_cast<std::int64_t>(highest) - 1 : 0;
    return {typed("integer"),
            member("minimum", toJson(bounded ? static_cast<std::int64_t>(range.min) : lowest)),
            member("maximum", toJson(bounded ? static_cast<std::uint64_t>(range.max) : highest))};
}

Parts realSchema(Range range) {
    Parts number{typed("number")};
    if (range.max < Range{}.max) {
        number.push_back(member("minimum", toJson(range.min)));
        number.push_back(member("maximum", toJson(range.max)));
    }
    if (!range.orInfinite) {
        return number;
    }
    const Words endless = range.min < 0 ? Words{"inf", "-inf"} : Words{"inf"};
    return {member("anyOf", array({object(number), object({member("enum", words(endless))})}))};
}

Parts listSchema(const Parts& item, std::size_t maxSize) {
    Parts list{typed("array"), member("items", object(item))};
    if (maxSize != 0) {
        list.push_back(member("maxItems", toJson(std::uint64_t{maxSize})));
    }
    return list;
}

Parts pairSchema(const Parts& half) {
    Parts pair = listSchema(half, 2);
    pair.emplace_back(R"("minItems": 2)");
    return pair;
}

Parts textSchema(std::size_t maxBytes) {
    return {typed("string"), member("maxLength", toJson(std::uint64_t{maxBytes}))};
}

std::string either(const Parts& first, const Parts& second) {
    return member("anyOf", array({object(first), object(second)}));
}

/// Each operation's schema allows these keys, so that it serves for entities and scripts alike.
const Words& commandKeys() {
    static const Words keys{"op", "tick", "sender", "sequence"};
    return keys;
}

Parts without(std::string_view definition, const Words& keys) {
    return {
        member("allOf", array({object({refersTo(definition)})})),
        member("propertyNames", object({member("not", object({member("enum", words(keys))}))}))};
}

Parts tableSchema(const TypeInfo& type);

Parts valueSchema(const TypeInfo& type, const FieldInfo& field) {
    switch (type.kind) {
        case Kind::boolean:
            return {typed("boolean")};
        case Kind::signedInteger:
        case Kind::unsignedInteger:
            return integerSchema(type, field.range);
        case Kind::real:
            return realSchema(field.range);
        case Kind::enumeration:
            return {member("enum", words(type.names))};
        case Kind::vec2:
        case Kind::point:
            return pairSchema(realSchema(field.range));
        case Kind::id:
            return {refersTo("id")};
        case Kind::text:
            return textSchema(field.maxSize);
        case Kind::optional:
            return valueSchema(*type.inner[0], field);
        case Kind::list: {
            if (&type == &typeOf<GameData>()) {
                return {refersTo("data")};
            }
            const Parts list =
                listSchema(valueSchema(*type.inner[0], {.range = field.range}), field.maxSize);
            return &type == &typeOf<Bytes>() ? Parts{either(textSchema(field.maxSize), list)}
                                             : list;
        }
        case Kind::variant:
            return without("operation", {"tick", "sender", "sequence"});
        case Kind::table:
            break;
    }
    if (!type.op.empty()) {
        return without(type.op, commandKeys());
    }
    return tableSchema(type);
}

/// An object that takes the fields given, and no others.
struct Form {
    std::vector<FieldInfo> fields;
    /// An object of the fields' owner.
    const void* defaults = nullptr;
    Words required{};
    bool isOperation = false;

    explicit Form(const TypeInfo& type)
        : fields(jsonFields(type)), defaults(type.blank), isOperation(!type.op.empty()) {}

    void drop(const Words& names) {
        std::erase_if(fields, [&](const FieldInfo& field) { return among(field.name, names); });
    }

    [[nodiscard]] Parts properties() const {
        Parts all;
        for (const FieldInfo& field : fields) {
            Parts schema = valueSchema(*field.type, field);
            const void* usual = field.in(defaults);
            const bool hasDefault = field.type->kind == Kind::optional
                                        ? field.type->count(usual) != 0
                                        : field.type->kind < Kind::id;
            if (hasDefault && !among(field.name, required)) {
                schema.push_back(member(
                    "default",
                    JsonWriter(JsonWriter::Digits::fewest).described(*field.type, usual).str()));
            }
            all.push_back(member(field.name, object(schema)));
        }
        return all;
    }

    [[nodiscard]] std::string schema() const {
        Words needed = required;
        for (const FieldInfo& field : fields) {
            // Only a joint's first body may be left out, for the fixed world.
            if ((field.type == &typeOf<Ref>() && field.name != "body_a") ||
                field.type == &typeOf<ShapeDef>()) {
                needed.push_back(field.name);
            }
        }
        Parts closed{typed("object"), member("properties", object(properties())),
                     R"("additionalProperties": false)"};
        if (isOperation) {
            closed.emplace_back(R"x("patternProperties": {"^(op|tick|sender|sequence)$": {}})x");
        }
        if (!needed.empty()) {
            closed.push_back(member("required", words(needed)));
        }
        return object(closed);
    }
};

Parts tableSchema(const TypeInfo& type) {
    const std::string_view definition = &type == &typeOf<Ref>()          ? "reference"
                                        : &type == &typeOf<ShapeDef>()   ? "shape"
                                        : &type == &typeOf<Blueprint>()  ? "blueprint"
                                        : &type == &typeOf<BuildRules>() ? "build_rules"
                                                                         : "";
    return {definition.empty() ? member("allOf", array({Form(type).schema()}))
                               : refersTo(definition)};
}

/// An object whose `key` picks one of `forms`. If `hasDefault`, the first needs no key.
std::string choiceSchema(std::string_view key, const Words& names, const Parts& forms,
                         bool hasDefault) {
    const std::string given = member("required", words({key}));
    Parts cases;
    for (std::size_t i = 0; i < names.size(); ++i) {
        Parts test{member("properties",
                          object({member(key, object({member("const", toJson(names[i]))}))}))};
        if (i != 0 || !hasDefault) {
            test.push_back(given);
        }
        cases.push_back(object({member("if", object(test)), member("then", forms[i])}));
    }
    Parts choice{
        typed("object"),
        member("properties", object({member(key, object({member("enum", words(names))}))})),
        member("allOf", array(cases))};
    if (!hasDefault) {
        choice.push_back(given);
    }
    return object(choice);
}

template <class Type>
std::string byType(std::string (*formOf)(Type), bool hasDefault) {
    const Words& names = typeOf<Type>().names;
    Parts forms;
    for (std::size_t i = 0; i < names.size(); ++i) {
        forms.push_back(formOf(static_cast<Type>(i)));
    }
    return choiceSchema("type", names, forms, hasDefault);
}

std::string shapeForm(ShapeType type) {
    Form form(typeOf<ShapeDef>());
    std::erase_if(form.fields,
                  [type](const FieldInfo& field) { return !shapeTakes(type, field.name); });
    form.required = {"type"};
    if (type == ShapeType::circle || type == ShapeType::capsule) {
        form.required.emplace_back("radius");
    } else if (type != ShapeType::segment) {
        form.required.emplace_back(type == ShapeType::box ? "half_extents" : "vertices");
    }
    return form.schema();
}

std::string bodyForm() {
    const World world({}, std::vector<Operation>{BodyDef{}});
    const BodyDef usual{.settings = world.bodyDef(Id{hostPlayer, 1}).settings};
    Form form(typeOf<BodyDef>());
    form.defaults = &usual;
    return form.schema();
}

/// A joint as a world reads it back, with every setting that its kind takes.
JointSettings settingsAsMade(JointType type, const JointSettings& given, double place) {
    const BodyDef body{.name = "b", .settings = {.position = Point{place, place}, .angle = place}};
    const JointDef joint{.name = "j", .type = type, .bodyB = "b", .settings = given};
    return World({}, std::vector<Operation>{body, joint}).jointDef("j").settings;
}

std::string jointForm(JointType type) {
    Form form(typeOf<JointDef>());
    form.required = {"type"};
    JointSettings given;
    if (type == JointType::pulley) {
        given = {.groundA = Point{0, 9}, .groundB = Point{1, 9}};
        form.required = {"type", "ground_a", "ground_b"};
    } else if (type == JointType::ratchet) {
        given = {.tooth = 1};
        form.required = {"type", "tooth"};
    }
    JointDef usual{.settings = settingsAsMade(type, given, 1)};
    const JointSettings elsewhere = settingsAsMade(type, given, 2);
    forEachField<JointSettings>([&](const auto& setting) {
        if (!(elsewhere.*setting.member)) {
            form.drop({setting.name});
        } else if (elsewhere.*setting.member != usual.settings.*setting.member) {
            // It is measured when the joint is made, and so has no one default.
            (usual.settings.*setting.member).reset();
        }
    });
    form.defaults = &usual;
    return form.schema();
}

std::string partForm(PartType type) {
    Form form(typeOf<PartDef>());
    form.drop(type == PartType::pulley ? Words{"pressed"} : Words{"radius", "layer"});
    form.required = type == PartType::pulley ? Words{"radius"} : Words{};
    return form.schema();
}

std::string linkForm(LinkType type) {
    Form form(typeOf<LinkDef>());
    form.drop(type == LinkType::belt ? Words{"joint"} : Words{"part_b", "crossed", "max_drift"});
    return form.schema();
}

std::string operationSchema(const TypeInfo& type) {
    if (type.op == BodyDef::op) {
        return bodyForm();
    }
    if (type.op == JointDef::op) {
        return byType(jointForm, false);
    }
    if (type.op == PartDef::op) {
        return byType(partForm, true);
    }
    return type.op == LinkDef::op ? byType(linkForm, true) : Form(type).schema();
}

Parts gameDataSchema() {
    Parts key = textSchema(limits::nameBytes.value);
    key.emplace_back(R"("minLength": 1)");
    const Parts values{object({member("type", words({"boolean", "number", "null"}))}),
                       object(textSchema(limits::nameBytes.value)), object({refersTo("id")})};
    return {typed("object"),
            member("maxProperties", toJson(std::uint64_t{limits::dataPerEntity.value})),
            member("propertyNames", object(key)),
            member("additionalProperties", object({member("anyOf", array(values))}))};
}

Parts definitions() {
    Parts all{member("id", object(pairSchema(integerSchema(typeOf<std::uint32_t>(), {})))),
              member("reference",
                     object({either(textSchema(limits::nameBytes.value), {refersTo("id")})})),
              member("data", object(gameDataSchema())),
              member("shape", byType(shapeForm, false)),
              member("blueprint", Form(typeOf<Blueprint>()).schema()),
              member("build_rules", Form(typeOf<BuildRules>()).schema())};
    Words names;
    Parts forms;
    for (const TypeInfo* type : typeOf<Operation>().inner) {
        all.push_back(member(type->op, operationSchema(*type)));
        names.push_back(type->op);
        forms.push_back(object({refersTo(type->op)}));
    }
    all.push_back(member("operation", choiceSchema("op", names, forms, false)));

    Form batch(typeOf<Command>());
    batch.fields.resize(1);
    batch.fields[0].name = "commands";
    batch.isOperation = true;
    names.emplace_back("batch");
    forms.push_back(batch.schema());
    all.push_back(member("command", choiceSchema("op", names, forms, false)));
    return all;
}

Parts scriptSchema() {
    const Parts timing{member("tick", object(integerSchema(typeOf<Tick>(), {}))),
                       member("sender", object(integerSchema(typeOf<PlayerId>(), {}))),
                       member("sequence", object(integerSchema(typeOf<std::uint64_t>(), {})))};
    return listSchema({member("allOf", array({object({refersTo("command")})})),
                       member("properties", object(timing)), member("required", words({"tick"}))},
                      maxScriptCommands);
}

}  // namespace

std::string sceneSchema() {
    const WorldSettings usual = World().settings();
    Form world(typeOf<WorldSettings>());
    world.defaults = &usual;
    Parts properties = world.properties();
    properties.insert(properties.begin(), member("$schema", object({typed("string")})));
    const auto addList = [&](std::string_view key, std::string_view op, std::size_t maxSize) {
        properties.push_back(member(key, object(listSchema(without(op, commandKeys()), maxSize))));
    };
    properties.push_back(member("build_rules", object({refersTo("build_rules")})));
    addList("bodies", BodyDef::op, limits::bodies);
    addList("joints", JointDef::op, limits::joints);
    addList("parts", PartDef::op, limits::parts);
    addList("links", LinkDef::op, limits::links);
    addList("controls", BindControl::op, limits::joints);
    properties.push_back(member("script", object(scriptSchema())));
    return object(
               {R"("$schema": "http://json-schema.org/draft-07/schema#")",
                R"("title": "Pawl scene")",
                R"("description": "Metres, kilograms, seconds and radians, with y up and counter-clockwise positive.")",
                typed("object"), member("properties", object(properties)),
                R"("additionalProperties": false)", member("definitions", object(definitions()))}) +
           "\n";
}

}  // namespace pawl::protocol
