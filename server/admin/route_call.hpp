// What the admin API's routes share: reading a request's query, and making a response.
#pragma once

#include <charconv>

#include "pawl/protocol/json_writer.hpp"
#include "pawl/server/http.hpp"

namespace pawl::server {

HttpResponse respond(const protocol::JsonWriter& json, int status = 200);
HttpResponse download(const Bytes& bytes);
[[noreturn]] void refuseRoute(const HttpRequest& request, std::string_view advice);
bool isWholeNumber(const std::string& text);

/// These throw Error for a bad parameter.
class Query {
public:
    explicit Query(const HttpRequest& request) : query_(request.query) {}

    void allowQuery(std::initializer_list<std::string_view> names) const;
    [[nodiscard]] Optional<std::string> parameter(const std::string& name) const;
    /// False if it is absent.
    [[nodiscard]] bool flag(const std::string& name) const;

    template <class T>
    [[nodiscard]] T number(const std::string& name, T value) const {
        const Optional<std::string> text = parameter(name);
        if (text &&
            (!isWholeNumber(*text) ||
             std::from_chars(text->data(), text->data() + text->size(), value).ec != std::errc())) {
            throw Error(ErrorCode::invalid,
                        name + " must be a whole number, not " + protocol::quote(*text));
        }
        return value;
    }

private:
    const std::multimap<std::string, std::string>& query_;
};

}  // namespace pawl::server
