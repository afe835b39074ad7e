// A room that this process hosts: offline, or as a server's "main". PawlRoom wraps it.
#pragma once

#include "options.hpp"
#include "script_rules.hpp"

namespace pawl::godot {

class Room : public Instance {
public:
    static constexpr const char* className = "PawlNativeRoom";
    static void bind();

    enum class Host : std::uint8_t { offline, server };

    Room(Host host, const Variant& options);
    ~Room() override;

private:
    /// The fields that pawl_offline_options and pawl_server_options share.
    template <class HostOptions>
    void setCommonOptions(HostOptions& own, Options& given);
    void startOffline(Options& given);
    void startServer(Options& given);
    /// Calls whichever of the two functions suits the host.
    template <class Offline, class Server, class... Rest>
    void call(Offline offline, Server server, Rest... rest);

    void close();
    Variant join(const Variant& options);
    Variant ports();
    Variant status();
    Variant submit(const std::string& json);
    Variant replies();
    Variant takeLog();
    void setPaused(bool paused);
    void step(std::uint32_t ticks);
    Variant read(const Variant& reader);

    ScriptRules rules_;
    /// Any thread logs, and the main thread prints.
    std::mutex logMutex_;
    std::deque<std::pair<std::int32_t, std::string>> log_;
    pawl_offline* offline_ = nullptr;
    pawl_server* server_ = nullptr;
};

}  // namespace pawl::godot
