#include "follower.hpp"

#include <filesystem>

namespace pawl::viewer {
namespace {

constexpr auto quietTime = std::chrono::seconds(3);
constexpr int restsPerRead = 4;
constexpr std::size_t maxGapsAnnounced = 20;

std::string stampOfFile(const std::filesystem::path& file) {
    std::error_code ignored;
    const auto written = std::filesystem::last_write_time(file, ignored).time_since_epoch();
    return std::to_string(written.count()) + ' ' +
           std::to_string(std::filesystem::file_size(file, ignored)) + ' ';
}

/// Changes whenever the file does, or anything in the folder.
std::string stampOf(const std::string& path) {
    std::string stamp = stampOfFile(path);
    std::error_code ignored;
    for (const auto& file : std::filesystem::directory_iterator(path, ignored)) {
        stamp += stampOfFile(file.path());
    }
    return stamp;
}

std::string rangeText(Tick first, Tick last) {
    return "ticks " + std::to_string(first) + " to " + std::to_string(last);
}

}  // namespace

Follower::Follower(std::string path, OpenOptions options)
    : path_(std::move(path)),
      options_(std::move(options)),
      stamp_(stampOf(path_)),
      reel_(openReel(path_, options_)) {
    announce();
}

bool Follower::isGrowing() const {
    return Clock::now() < growsUntil_;
}

void Follower::catchUpIfRested() {
    if (Clock::now() >= restsUntil_) catchUp();
}

void Follower::catchUp() {
    if (reel_.kind != "journal") return;
    const Clock::time_point start = Clock::now();
    if (std::string stamp = stampOf(path_); stamp != stamp_) {
        try {
            readAgain();
            stamp_ = std::move(stamp);
            failure_.clear();
        } catch (const Error& error) {
            failure_ = error.what();
        }
    }
    const Clock::time_point end = Clock::now();
    restsUntil_ = end + restsPerRead * (end - start);
}

void Follower::readAgain() {
    const auto recording = std::make_shared<replay::Recording>(path_);
    Survey survey = reel_.survey;
    if (!survey.extend(recording->journal())) {
        reel_ = openReel(path_, options_);
        return announce();
    }
    for (std::size_t i = reel_.survey.damage.size(); i < survey.damage.size(); ++i) {
        options_.notify("warning: " + survey.damage[i]);
    }
    if (survey.last() != reel_.survey.last()) growsUntil_ = Clock::now() + quietTime;
    reel_.survey = std::move(survey);
    reel_.lastRecorded = reel_.survey.last();
    reel_.journal = {recording, &recording->journal()};
    reel_.sides[0].reopen(reel_.journal);
    reel_.past = {};
    addBundles(reel_);
    reel_.audit->resume();
}

void Follower::announce() const {
    if (reel_.kind != "journal") return;
    const Survey& survey = reel_.survey;
    const auto warn = [&](const std::string& text) { options_.notify("warning: " + text); };
    options_.notify("the journal holds " + std::to_string(countTicks(survey.spans)) + " of the " +
                    rangeText(survey.first(), survey.last()));
    for (const std::string& place : survey.damage) warn(place);
    for (std::size_t i = 1; i < std::min(survey.spans.size(), maxGapsAnnounced + 1); ++i) {
        const TickRun gap{survey.spans[i - 1].last + 1, survey.spans[i].first - 1};
        if (gap.first <= gap.last) warn(rangeText(gap.first, gap.last) + " are missing");
    }
    if (!survey.tornTail.empty()) warn(survey.tornTail + "; passed over");
    for (const std::uint32_t revision : otherRevisions(reel_)) {
        warn("simulation revision " + std::to_string(revision) +
             " wrote some or all of it, and this build cannot check those ticks");
    }
}

}  // namespace pawl::viewer
