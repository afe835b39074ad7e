#pragma once

#include <deque>

#include "binding/variant.hpp"

namespace pawl::godot {

/// Reads a Dictionary into a struct of options, and keeps the text that the struct points to.
class Options {
public:
    explicit Options(Variant given) : given_(std::move(given)) {}

    const char* text(const char* key) {
        return texts_.emplace_back(given_[key].as<std::string>()).c_str();
    }

    template <class Value>
    [[nodiscard]] Value get(const char* key) const {
        try {
            return given_[key].as<Value>();
        } catch (const std::out_of_range& error) {
            throw std::out_of_range(std::string(key) + ": " + error.what());
        }
    }

private:
    Variant given_;
    std::deque<std::string> texts_;
};

}  // namespace pawl::godot
