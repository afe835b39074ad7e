#include "json/text.hpp"

#include <algorithm>
#include <cmath>

#include "pawl/protocol/json_writer.hpp"

namespace pawl::protocol {
namespace {

class StrictJsonConverter {
public:
    StrictJsonConverter(std::string_view text, bool inComment)
        : text_(text), inComment_(inComment) {
        out_.reserve(text.size());
    }

    std::string run(bool& inComment) {
        // The parser refuses the bracket that goes too deep, and never sees what follows.
        while (at_ < text_.size() && depth_ <= maxJsonDepth) {
            step(text_[at_]);
        }
        inComment = inComment_;
        return std::move(out_);
    }

private:
    bool take(std::string_view word) {
        const bool found = text_.substr(at_).starts_with(word);
        at_ += found ? word.size() : 0;
        return found;
    }

    void step(char c) {
        if (c == '\n' || c == '\r') {
            at_ += take("\r\n") ? 0 : 1;
            out_ += '\n';
        } else if (inComment_) {
            inComment_ = !take("*/");
            at_ += inComment_ ? 1 : 0;
        } else if (c == ' ' || c == '\t') {
            out_ += text_[at_++];
        } else if (c == '#' || (c == '/' && take("//"))) {
            at_ = std::min(text_.find_first_of("\r\n", at_), text_.size());
        } else if (c == '/' && take("/*")) {
            inComment_ = true;
            out_ += ' ';
        } else {
            token(c);
        }
    }

    void token(char c) {
        if ((c == ']' || c == '}') && comma_ != std::string::npos) {
            out_[comma_] = ' ';
        }
        // Only a comma after a value is a trailing one: [,] stays an error.
        const bool afterValue = last_ != '[' && last_ != '{' && last_ != ',';
        comma_ = c == ',' && afterValue ? out_.size() : std::string::npos;
        last_ = c;
        depth_ += c == '[' || c == '{' ? 1 : 0;
        depth_ -= (c == ']' || c == '}') && depth_ > 0 ? 1 : 0;
        if (c == '"') {
            copyString();
        } else if (c == 'I' && take("Infinity")) {
            out_ += "\"inf\"";
        } else if (c == '-' && take("-Infinity")) {
            out_ += "\"-inf\"";
        } else if (c == 'N' && take("NaN")) {
            out_ += "\"nan\"";
        } else {
            // The parser would take a zero byte for the end of the text.
            out_ += c == '\0' ? '\x01' : c;
            ++at_;
        }
    }

    void copyString() {
        std::size_t end = at_ + 1;
        while (end < text_.size() && text_[end] != '"' && text_[end] != '\n') {
            end += text_[end] == '\\' ? 2 : 1;
        }
        end = std::min(end + 1, text_.size());
        out_ += text_.substr(at_, end - at_);
        at_ = end;
    }

    std::string_view text_;
    std::string out_;
    std::size_t at_ = 0;
    std::size_t depth_ = 0;
    std::size_t comma_ = std::string::npos;
    char last_ = ',';
    bool inComment_;
};

}  // namespace

double shortestDecimal(float value) {
    // Powers of ten are exact up to here, so each quotient is the double nearest to a decimal.
    constexpr int mostPlaces = 22;
    double scale = 1;
    for (int places = 0; places <= mostPlaces; ++places, scale *= 10) {
        const double decimal = std::round(value * scale) / scale;
        if (static_cast<float>(decimal) == value) {
            return decimal;
        }
    }
    return value;
}

std::string toStrictJson(std::string_view text, bool& inComment) {
    return StrictJsonConverter(text, inComment).run(inComment);
}

}  // namespace pawl::protocol
