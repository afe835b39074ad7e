#include "handles.hpp"

namespace pawl::c {
namespace {

template <class Enum>
const char* literalNameOf(Enum value) {
    // NOLINTNEXTLINE(bugprone-suspicious-stringview-data-usage): each is a whole literal.
    return nameOf(value).data();
}

void fill(pawl_notice& out, const client::Connected& connected) {
    out.kind = PAWL_NOTICE_CONNECTED;
    out.player = connected.player;
    out.resumed = toC(connected.resumed);
}

void fill(pawl_notice& out, const client::Disconnected& lost) {
    out.kind = PAWL_NOTICE_DISCONNECTED;
    out.code = toC(lost.code);
    out.message = lost.message.c_str();
    if (lost.reason) out.reason = literalNameOf(*lost.reason);
    out.address = lost.address.c_str();
    out.retrying = toC(lost.retrying);
    if (lost.result.empty()) return;
    out.data = reinterpret_cast<const std::uint8_t*>(lost.result.c_str());
    out.data_size = lost.result.size();
}

void fill(pawl_notice& out, const client::Loaded& loaded) {
    out.kind = PAWL_NOTICE_LOADED;
    out.tick = loaded.tick;
    out.reason = literalNameOf(loaded.cause);
}

void fill(pawl_notice& out, const client::Reply& reply) {
    out.kind = PAWL_NOTICE_REPLY;
    out.command = reply.command;
    out.tick = reply.tick;
    out.code = toC(reply.outcome.code);
    out.message = reply.outcome.message.c_str();
    out.operation = reply.outcome.operation;
    out.created = toC(reply.outcome.created);
    out.created_count = reply.outcome.created.size();
    out.revised = toC(reply.revised);
}

void fill(pawl_notice& out, const client::EventNotice& notice) {
    const Event& event = notice.event;
    out.kind = PAWL_NOTICE_EVENT;
    out.tick = notice.tick;
    out.certainty = toC(notice.certainty);
    out.prediction = notice.prediction;
    out.event = toC(event.type);
    out.subject = toC(event.subject);
    out.body_a = toC(event.bodyA);
    out.body_b = toC(event.bodyB);
    out.shape_a = event.shapeA;
    out.shape_b = event.shapeB;
    out.point = toC(event.point);
    out.normal = toC(event.normal);
    out.force = event.force;
    out.torque = event.torque;
    out.speed = event.speed;
    out.player = event.player;
    out.name = event.name.c_str();
    out.value = event.value;
    if (event.cause != WorkKind::none) out.reason = literalNameOf(event.cause);
}

void fill(pawl_notice& out, const client::MessageNotice& notice) {
    out.kind = PAWL_NOTICE_MESSAGE;
    out.tick = notice.tick;
    out.player = notice.message.player;
    out.channel = notice.message.channel;
    out.data = notice.message.data.data();
    out.data_size = notice.message.data.size();
}

void fill(pawl_notice& out, const client::ChangeNotice& notice) {
    out.kind = PAWL_NOTICE_CHANGE;
    out.tick = notice.tick;
    out.entity = toC(notice.change.type);
    out.subject = toC(notice.change.id);
    out.removed = toC(notice.change.removed);
    out.name = notice.change.name.c_str();
    out.tag = notice.change.tag.c_str();
}

void fill(pawl_notice& out, const wire::Desync& desync) {
    out.kind = PAWL_NOTICE_DESYNC;
    out.tick = desync.tick;
    out.server_hash = desync.serverHash;
    out.replica_hash = desync.replicaHash;
    out.name = desync.entity.c_str();
    out.field = desync.fieldName.c_str();
}

}  // namespace

pawl_notice toC(const client::Notice& notice) {
    pawl_notice out{};
    out.message = out.reason = out.name = out.field = out.address = out.tag = "";
    std::visit([&](const auto& each) { fill(out, each); }, notice);
    return out;
}

}  // namespace pawl::c
