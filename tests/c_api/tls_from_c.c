/* tls_from_c joins a server over TLS, and goes on until it has verified ticks with the datagram
 * lane in use. It prints "verified", or else why not.
 *
 * It reads four lines, which unlike arguments stay UTF-8 on Windows: the address, the CA file, the
 * server's name and a journal to record and then open. An empty line leaves an option unset. */
#include <pawl/replays.h>
#include <stdio.h>
#include <string.h>
#include <time.h>

enum { line_bytes = 1024, patience_seconds = 120, lane_ticks = 30 };

static const char* readSetting(char* line) {
    if (fgets(line, line_bytes, stdin) == NULL) return NULL;
    char* end = strchr(line, '\n');
    if (end != NULL) *end = '\0';
    return line[0] == '\0' ? NULL : line;
}

static const char* play(pawl_client* client) {
    const time_t start = time(NULL);
    uint64_t lastWithoutLane = 0;
    while (difftime(time(NULL), start) < patience_seconds) {
        const pawl_notice* notices;
        pawl_status status;
        size_t count;
        if (pawl_client_wait(client, 10000) != PAWL_OK ||
            pawl_client_poll(client, sizeof *notices, &notices, &count) != PAWL_OK ||
            pawl_client_status(client, &status, sizeof status) != PAWL_OK) {
            return pawl_last_error();
        }
        for (size_t i = 0; i < count; ++i) {
            if (notices[i].kind == PAWL_NOTICE_DISCONNECTED) return notices[i].message;
        }
        if (status.desyncs != 0) return "a hash differed";
        if (status.phase != PAWL_PHASE_LIVE || !status.lane_in_use) lastWithoutLane = status.tick;
        if (status.tick >= lastWithoutLane + lane_ticks) return "verified";
    }
    return "the lane did not come into use";
}

int main(void) {
    char lines[4][line_bytes];
    const char* address = readSetting(lines[0]);
    pawl_options options;
    pawl_client* client;
    if (pawl_default_options(&options, sizeof options) != PAWL_OK) return 1;
    options.tls = 1;
    options.tls_ca_file = readSetting(lines[1]);
    options.tls_server_name = readSetting(lines[2]);
    options.journal_file = readSetting(lines[3]);
    const pawl_code code = pawl_client_create(address, &options, sizeof options, &client);
    puts(code == PAWL_OK ? play(client) : pawl_last_error());
    if (pawl_client_destroy(client) != PAWL_OK) return 1;
    if (options.journal_file == NULL) return 0;
    pawl_replay* replay;
    if (pawl_replay_open(options.journal_file, &replay) != PAWL_OK) puts(pawl_last_error());
    return pawl_replay_destroy(replay) == PAWL_OK ? 0 : 1;
}
