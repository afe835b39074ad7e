// Batches, and the commands that are about the game and not its physics.
#include "batch.hpp"

#include "pawl/protocol/json.hpp"

using namespace pawl;
using namespace pawl::c;

namespace {

void checkRoomInBatch(const pawl_batch& batch, std::size_t more) {
    if (batch.operations.size() + more <= limits::operationsPerCommand.value) return;
    throw Error(ErrorCode::limit, "a batch may have at most " +
                                      std::to_string(limits::operationsPerCommand.value) +
                                      " operations");
}

GameData oneDatum(const pawl_datum* datum, std::size_t size) {
    return {datumFromC(takeStruct(required(datum, "the datum"), size, {}))};
}

}  // namespace

void pawl::c::addTo(pawl_batch* batch, Operation operation) {
    checkRoomInBatch(required(batch, "the batch"), 1);
    validate(operation);
    batch->operations.push_back(std::move(operation));
}

void pawl::c::checkList(const void* items, std::size_t count, MaxSize limit, const char* name) {
    if (count > limit.value) {
        throw Error(ErrorCode::limit, std::to_string(count) + ' ' + name +
                                          " are more than the limit of " +
                                          std::to_string(limit.value));
    }
    if (count > 0 && items == nullptr) {
        throw Error(ErrorCode::invalid, std::string("the pointer to the ") + name + " is null");
    }
}

Datum pawl::c::datumFromC(const pawl_datum& given) {
    const std::string key(requiredText(given.key, "a datum's key"));
    switch (given.type) {
        case PAWL_DATUM_NONE:
            return {.key = key};
        case PAWL_DATUM_BOOLEAN:
            return {.key = key, .boolean = given.boolean != 0};
        case PAWL_DATUM_INTEGER:
            return {.key = key, .integer = given.integer};
        case PAWL_DATUM_REAL:
            return {.key = key, .real = given.real};
        case PAWL_DATUM_TEXT:
            return {.key = key, .text = optionalText(given.text)};
        case PAWL_DATUM_ID:
            return {.key = key, .id = fromC(given.id)};
        default:
            throw Error(ErrorCode::invalid,
                        "a datum's type cannot be " + std::to_string(given.type));
    }
}

pawl_code pawl_batch_create(pawl_batch** batch) {
    return guarded([&] {
        required(batch, "the pointer to set") = nullptr;
        *batch = std::make_unique<pawl_batch>().release();
    });
}

pawl_code pawl_batch_destroy(pawl_batch* batch) {
    delete batch;
    return PAWL_OK;
}

pawl_code pawl_batch_clear(pawl_batch* batch) {
    return guarded([&] { required(batch, "the batch").operations.clear(); });
}

pawl_code pawl_batch_count(const pawl_batch* batch, size_t* operations) {
    return guarded([&] {
        required(operations, "operations") = 0;
        *operations = required(batch, "the batch").operations.size();
    });
}

pawl_code pawl_batch_add_json(pawl_batch* batch, const char* json) {
    return guarded([&] {
        std::vector<Operation>& all = required(batch, "the batch").operations;
        auto request = protocol::readCommand(requiredText(json, "json"), "command");
        if (request.tick || request.command.player != hostPlayer || request.command.sequence != 0) {
            throw Error(ErrorCode::invalid,
                        R"(a part of a batch has no "tick", sender or "sequence" of its own)");
        }
        std::vector<Operation>& more = request.command.operations;
        checkRoomInBatch(*batch, more.size());
        all.insert(all.end(), std::move_iterator(more.begin()), std::move_iterator(more.end()));
    });
}

pawl_code pawl_batch_set_body_datum(pawl_batch* batch, pawl_id body, const pawl_datum* datum,
                                    size_t size) {
    return guarded(
        [&] { addTo(batch, SetBody{.body = fromC(body), .data = oneDatum(datum, size)}); });
}

pawl_code pawl_batch_set_joint_datum(pawl_batch* batch, pawl_id joint, const pawl_datum* datum,
                                     size_t size) {
    return guarded(
        [&] { addTo(batch, SetJoint{.joint = fromC(joint), .data = oneDatum(datum, size)}); });
}

pawl_code pawl_batch_set_value(pawl_batch* batch, const char* key, const uint8_t* bytes,
                               size_t size) {
    return guarded([&] {
        addTo(batch, SetValue{std::string(requiredText(key, "key")),
                              takeBytes(bytes, size, limits::valueBytes)});
    });
}

pawl_code pawl_batch_signal(pawl_batch* batch, const char* name, pawl_id body, uint32_t player,
                            pawl_point point, float value) {
    return guarded([&] {
        addTo(batch, RaiseSignal{std::string(requiredText(name, "name")), fromC(body), player,
                                 fromC(point), value});
    });
}

pawl_code pawl_batch_post_message(pawl_batch* batch, uint32_t channel, const uint8_t* bytes,
                                  size_t size) {
    return guarded([&] {
        addTo(batch, PostGameMessage{channel, takeBytes(bytes, size, limits::messageBytes)});
    });
}
