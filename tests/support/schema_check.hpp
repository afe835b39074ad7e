// Holds the checked-in .fbs files against the C++ field lists.
#pragma once

#include "pawl/protocol/reflect.hpp"

namespace pawl::protocol {

/// Compares a table of a file in protocol/schema with a type, and all that they contain: names,
/// ids, types, defaults, enum values and union members. One line for each mismatch.
std::string schemaMismatches(const std::string& file, const std::string& table,
                             const TypeInfo& type);

/// How the file of the same name in protocol/schema breaks with an old copy: the check of
/// `flatc --conform`, and the removals and grown structs that it misses.
std::string schemaBreaks(const std::string& oldPath);

/// Whether FlatBuffers' own verifier accepts `bytes` as that table.
bool verifiesAs(const std::string& file, const std::string& table, const Bytes& bytes);

/// The table that this JSON describes, as FlatBuffers' own parser builds it.
Bytes buildWithFlatBuffers(const std::string& file, const std::string& table,
                           const std::string& json);
/// The reverse. Numbers that the table leaves out are given their defaults.
std::string printWithFlatBuffers(const std::string& file, const std::string& table, ByteView bytes);

}  // namespace pawl::protocol
