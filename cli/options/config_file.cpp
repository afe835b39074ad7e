#include "options/config_file.hpp"

#include <utf8.h>

#include <regex>
#include <tao/pegtl.hpp>

#include "pawl/protocol/json.hpp"
#include "pawl/protocol/text.hpp"

namespace pawl::cli {
namespace {

// INI and TOML readers refuse or misread some of these files, so the format has its own grammar.
namespace grammar {

namespace peg = tao::pegtl;
using peg::at, peg::eolf, peg::not_at, peg::not_one, peg::one, peg::opt, peg::plus, peg::seq,
    peg::sor, peg::star, peg::two, peg::until;

/// With the no-break space, which comes along with text copied from a page.
struct Space : sor<peg::blank, peg::string<'\xC2', '\xA0'>> {};
struct InLine : not_one<'\n'> {};
struct CommentOpen : peg::string<'/', '*'> {};
struct CommentClose : peg::string<'*', '/'> {};
struct LineCommentOpen : sor<one<'#'>, two<'/'>> {};
/// Spaces, and comments that close on the same line.
struct Gap : star<sor<Space, seq<CommentOpen, until<CommentClose, InLine>>>> {};
/// After a Gap: only comments are left on this line.
struct LineIsDone : at<sor<eolf, LineCommentOpen, CommentOpen>> {};

// A rule that has a `fault` refuses the file. So does a `valueFault`, after the setting's name.
struct NotASetting : peg::success {
    static constexpr auto fault =
        "write one setting a line, as name = value, with no sections or braces";
};
/// "secret = #x" must not pass for an empty secret and a comment.
struct NoValue : at<sor<eolf, one<'#'>>> {
    static constexpr auto valueFault = R"( has no value; write "" for an empty one)";
};
struct CurlyQuote : seq<peg::string<'\xE2', '\x80'>, one<'\x98', '\x9C'>> {
    static constexpr auto valueFault = " has curly quotes; use straight ones";
};
struct NoClosingQuote : peg::success {
    static constexpr auto fault = "the closing quote is missing";
};
struct TextAfterQuote : peg::success {
    static constexpr auto fault = "there is more after the closing quote";
};
struct UnclosedComment : CommentOpen {
    static constexpr auto fault = "this /* is never closed";
};

/// There are no escapes, so that a path stays as it is written.
template <char Quote>
struct InQuotes : seq<one<Quote>, sor<until<one<Quote>, InLine>, NoClosingQuote>> {};
struct Quoted : sor<InQuotes<'"'>, InQuotes<'\''>> {};
struct AfterQuoted : seq<Gap, opt<one<','>>, Gap, sor<LineIsDone, TextAfterQuote>> {};
/// A comment starts only after a space, so that a URL or a secret may have // or # in it.
struct Bare : plus<peg::if_then_else<Space, seq<Gap, not_at<LineIsDone>, InLine>, InLine>> {};
struct Value : sor<NoValue, CurlyQuote, seq<Quoted, AfterQuoted>, Bare> {};

struct Name : plus<sor<peg::alnum, one<'_', '-'>>> {};
struct Setting : seq<Name, Gap, one<'=', ':'>, star<Space>, Value> {};
struct Comment : sor<seq<sor<LineCommentOpen, one<';'>>, until<eolf>>,
                     seq<CommentOpen, until<CommentClose>>, UnclosedComment> {};
struct File : until<peg::eof, sor<Space, peg::eol, Comment, Setting, NotASetting>> {};

}  // namespace grammar

using Lines = std::vector<ConfigLine>;

template <class Match>
[[noreturn]] void refuse(const Match& match, const std::string& cause) {
    const tao::pegtl::position place = match.position();
    protocol::failAt(place.source, static_cast<std::uint32_t>(place.line), ErrorCode::invalid,
                     cause);
}

template <class Match>
void setValue(const Match& match, ConfigLine& line, std::string value) {
    if (!utf8::is_valid(value) || value.find('\0') != std::string::npos) {
        refuse(match,
               protocol::quote(line.name) + " has bytes that are not text; save the file as UTF-8");
    }
    line.value = std::move(value);
}

/// Runs on the text of each rule that matches.
template <class Rule>
struct Collect {
    template <class Match>
    static void apply(const Match& match, Lines& lines) {
        if constexpr (std::is_same_v<Rule, grammar::Name>) {
            lines.push_back(
                {match.string(), {}, static_cast<std::uint32_t>(match.position().line)});
        } else if constexpr (std::is_same_v<Rule, grammar::Quoted>) {
            setValue(match, lines.back(), match.string().substr(1, match.size() - 2));
        } else if constexpr (std::is_same_v<Rule, grammar::Bare>) {
            std::string text = match.string();
            if (text.ends_with(',')) text.erase(text.find_last_not_of(" \t", text.size() - 2) + 1);
            setValue(match, lines.back(), std::move(text));
        } else if constexpr (requires { Rule::valueFault; }) {
            refuse(match, protocol::quote(lines.back().name) + Rule::valueFault);
        } else if constexpr (requires { Rule::fault; }) {
            refuse(match, Rule::fault);
        }
    }
};

}  // namespace

std::vector<ConfigLine> parseConfig(std::string_view bytes, std::string_view source) {
    const std::string text = std::regex_replace(
        protocol::toUtf8(bytes, protocol::detectEncoding(bytes)), std::regex("\r\n?"), "\n");
    Lines lines;
    tao::pegtl::parse<grammar::File, Collect>(tao::pegtl::memory_input(text, source), lines);
    return lines;
}

}  // namespace pawl::cli
