// A pawl_client. PawlClient wraps it.
#pragma once

#include <functional>

#include "script_rules.hpp"
#include "world.hpp"

namespace pawl::godot {

class Client : public Instance {
public:
    static constexpr const char* className = "PawlNativeClient";
    static void bind();

    /// pawl_client_create or pawl_offline_join, with its first argument bound.
    using Create = std::function<pawl_code(const pawl_options*, std::size_t, pawl_client**)>;

    Client(const Variant& options, const Create& create);
    ~Client() override { api.client_destroy(handle_); }

private:
    Variant poll();
    Variant refreshPoses();
    Variant pose(std::int64_t body);
    Variant status();
    Variant world(bool predicted);
    Variant submit(const std::string& json);
    Variant newId();
    void setTicket(const std::string& ticket);
    void setControl(std::uint32_t channel, double value);
    void setButton(std::uint32_t button, bool down);
    void setAim(Vector2 aim);
    void setInputData(const Bytes& data);

    ScriptRules rules_;
    /// A tick and its hash, for each tick that this poll has verified.
    std::vector<std::int64_t> verified_;
    /// Ordered by id.
    std::vector<pawl_pose> poses_;
    pawl_client* handle_ = nullptr;
    std::shared_ptr<const Loan> confirmed_, predicted_;
};

}  // namespace pawl::godot
