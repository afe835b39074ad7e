#include "support/schema_check.hpp"

#include <flatbuffers/idl.h>
#include <flatbuffers/reflection.h>
#include <flatbuffers/util.h>

#include <cstring>

#include "pawl/protocol/codec.hpp"
#include "support/paths.hpp"

namespace pawl::protocol {
namespace {

namespace fb = flatbuffers;

std::unique_ptr<fb::Parser> parseFile(const std::string& path) {
    const std::string folder = fb::StripFileName(path);
    std::array<const char*, 2> folders{folder.c_str(), nullptr};
    std::string text;
    auto parser = std::make_unique<fb::Parser>();
    if (!fb::LoadFile(path.c_str(), false, &text) ||
        !parser->Parse(text.c_str(), folders.data(), path.c_str())) {
        throw std::runtime_error("cannot read " + path + ": " + parser->error_);
    }
    return parser;
}

std::unique_ptr<fb::Parser> parseSchema(const std::string& file, const std::string& table) {
    auto parser = parseFile(test::sourcePath("protocol/schema/" + file));
    if (!parser->SetRootType(table.c_str())) {
        throw std::runtime_error("no table " + table + " in " + file);
    }
    return parser;
}

std::string spelling(const fb::Type& type) {
    if (type.base_type == fb::BASE_TYPE_STRUCT && type.struct_def->fixed) {
        std::string text;
        for (const fb::FieldDef* field : type.struct_def->fields.vec) {
            text += field->name + ":" + spelling(field->value.type) + " ";
        }
        return text;
    }
    if (type.base_type == fb::BASE_TYPE_STRUCT || type.base_type == fb::BASE_TYPE_VECTOR) {
        return type.base_type == fb::BASE_TYPE_STRUCT ? "table" : "vector";
    }
    std::string text = fb::kTypeNames[type.base_type];
    if (type.enum_def != nullptr) {
        for (const fb::EnumVal* value : type.enum_def->Vals()) {
            text += " " + value->name + "=" + std::to_string(value->GetAsInt64());
        }
    }
    return text;
}

std::string spelling(const TypeInfo& type) {
    const std::map<std::size_t, std::string> integers{
        {1, "byte"}, {2, "short"}, {4, "int"}, {8, "long"}};
    switch (type.kind) {
        case Kind::boolean:
            return "bool";
        case Kind::signedInteger:
            return integers.at(type.size);
        case Kind::unsignedInteger:
            return "u" + integers.at(type.size);
        case Kind::real:
            return type.size == sizeof(float) ? "float" : "double";
        case Kind::enumeration: {
            std::string text = "ubyte";
            for (std::size_t i = 0; i < type.names.size(); ++i) {
                text += " " + std::string(type.names[i]) + "=" + std::to_string(i);
            }
            return text;
        }
        case Kind::vec2:
            return "x:float y:float ";
        case Kind::point:
            return "x:double y:double ";
        case Kind::id:
            return "player:uint counter:uint ";
        case Kind::text:
            return "string";
        case Kind::list:
            return "vector";
        default:
            return "table";
    }
}

bool isValueOf(const std::string& constant, const TypeInfo& type, const void* value) {
    if (type.kind == Kind::real) {
        return type.size == sizeof(float)
                   ? *static_cast<const float*>(value) == std::stof(constant)
                   : *static_cast<const double*>(value) == std::stod(constant);
    }
    const std::uint64_t bits = std::stoull(constant, nullptr, 0);
    return std::memcmp(&bits, value, type.size) == 0;
}

class Comparison {
public:
    std::string report;

    void table(const fb::StructDef& schema, const TypeInfo& type) {
        if (type.kind == Kind::variant) {
            variant(schema, type);
            return;
        }
        const auto isLive = [](const fb::FieldDef* field) { return !field->deprecated; };
        const auto live = std::count_if(schema.fields.vec.begin(), schema.fields.vec.end(), isLive);
        require(static_cast<std::size_t>(live) == type.fields.size(), schema.name,
                "the number of fields differs");
        for (const FieldInfo& each : type.fields) {
            const std::string place = schema.name + "." + std::string(each.name);
            const fb::FieldDef* declared = schema.fields.Lookup(std::string(each.name));
            require(declared != nullptr, place, "the schema lacks it");
            if (declared != nullptr) {
                field(*declared, each, each.in(type.blank), place);
            }
        }
    }

private:
    bool require(bool holds, const std::string& place, const std::string& cause) {
        report += holds ? "" : place + ": " + cause + "\n";
        return holds;
    }

    void field(const fb::FieldDef& schema, const FieldInfo& field, const void* initial,
               const std::string& place) {
        require(schema.value.offset == fb::FieldIndexToOffset(field.id), place, "the id differs");
        const bool optional = field.type->kind == Kind::optional;
        const TypeInfo& type = optional ? *field.type->inner[0] : *field.type;
        if (!value(schema.value.type, type, place)) {
            return;
        }
        if (type.isScalar() &&
            !require(schema.IsScalarOptional() == optional, place, "only one side is optional")) {
            return;
        }
        if (type.isScalar() && !optional) {
            require(isValueOf(schema.value.constant, type, initial), place, "the default differs");
        } else {
            require(identical(*field.type, initial, field.type->blank), place,
                    "it has a default that a schema cannot state");
        }
    }

    bool value(const fb::Type& schema, const TypeInfo& type, const std::string& place) {
        if (!require(spelling(schema) == spelling(type), place,
                     "the schema has " + spelling(schema) + ", and C++ " + spelling(type))) {
            return false;
        }
        if (type.kind == Kind::list) {
            return value(schema.VectorType(), *type.inner[0], place + "[]");
        }
        if (type.kind == Kind::table || type.kind == Kind::variant) {
            table(*schema.struct_def, type);
        }
        return true;
    }

    void variant(const fb::StructDef& schema, const TypeInfo& type) {
        const auto& fields = schema.fields.vec;
        if (!require(fields.size() == 2 && fields[1]->value.type.base_type == fb::BASE_TYPE_UNION,
                     schema.name, "it must hold one union and nothing else")) {
            return;
        }
        const auto& members = fields[1]->value.type.enum_def->Vals();
        if (!require(members.size() == type.inner.size() + 1, schema.name,
                     "the number of members differs")) {
            return;
        }
        for (std::size_t i = 0; i < type.inner.size(); ++i) {
            const std::string place = schema.name + "." + members[i + 1]->name;
            require(members[i + 1]->GetAsUInt64() == i + 1, place, "the tag differs");
            // Two members with the same fields could otherwise change places unseen.
            require(type.inner[i]->op.empty() || type.inner[i]->op == opOf(members[i + 1]->name),
                    place, "C++ has another operation here");
            value(members[i + 1]->union_type, *type.inner[i], place);
        }
    }

    static std::string opOf(const std::string& table) {
        const std::string op = fb::ConvertCase(table, fb::Case::kSnake, fb::Case::kUpperCamel);
        return op.ends_with("_def") ? "create_" + op.substr(0, op.size() - 4) : op;
    }
};

}  // namespace

std::string schemaMismatches(const std::string& file, const std::string& table,
                             const TypeInfo& type) {
    Comparison comparison;
    comparison.table(*parseSchema(file, table)->root_struct_def_, type);
    return comparison.report;
}

std::string schemaBreaks(const std::string& oldPath) {
    const auto before = parseFile(oldPath);
    const auto now = parseFile(test::sourcePath("protocol/schema/" + fb::StripPath(oldPath)));
    std::string report = now->ConformTo(*before);
    for (const auto& [name, old] : before->structs_.dict) {
        const fb::StructDef* current = now->structs_.Lookup(name);
        if (current == nullptr || current->fields.vec.size() < old->fields.vec.size() ||
            current->bytesize != old->bytesize) {
            report += name + " lost a field, or is a struct that grew\n";
        }
    }
    for (const auto& [name, old] : before->enums_.dict) {
        const fb::EnumDef* current = now->enums_.Lookup(name);
        if (current == nullptr || current->size() < old->size()) {
            report += name + " lost a value\n";
        }
    }
    return report;
}

bool verifiesAs(const std::string& file, const std::string& table, const Bytes& bytes) {
    const auto parser = parseSchema(file, table);
    parser->Serialize();
    const reflection::Schema& schema = *reflection::GetSchema(parser->builder_.GetBufferPointer());
    return fb::Verify(schema, *schema.root_table(), bytes.data(), bytes.size());
}

Bytes buildWithFlatBuffers(const std::string& file, const std::string& table,
                           const std::string& json) {
    const auto parser = parseSchema(file, table);
    if (!parser->ParseJson(json.c_str())) {
        throw std::runtime_error(parser->error_);
    }
    const auto built = parser->builder_.GetBufferSpan();
    return {built.data(), built.data() + built.size()};
}

std::string printWithFlatBuffers(const std::string& file, const std::string& table,
                                 ByteView bytes) {
    const auto parser = parseSchema(file, table);
    parser->opts.strict_json = true;
    parser->opts.output_default_scalars_in_json = true;
    // A table is aligned together with its size prefix.
    Bytes frame(framePrefixBytes);
    frame.insert(frame.end(), bytes.begin(), bytes.end());
    std::string json;
    if (!fb::GenerateText(*parser, &frame[framePrefixBytes], &json)) {
        throw std::runtime_error("cannot print a " + table);
    }
    return json;
}

}  // namespace pawl::protocol
