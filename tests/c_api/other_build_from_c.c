/* The loader prefers a program's own symbols, so this one stands in for a pawl_c of another build.
 */
#include <pawl/server.h>

#include "hosted_game.h"

/* NOLINTNEXTLINE(readability-identifier-naming): the library names it. */
const char* pawl_private_build_id(void) {
    return "another";
}

int main(void) {
    pawl_server_options options;
    pawl_server* server;
    OK(pawl_default_server_options(&options, sizeof options));
    options.port = options.http_port = 0;
    FAILS(pawl_server_create(&options, sizeof options, &server), PAWL_WRONG_VERSION,
          "the pawl_c that is loaded is of build another");
    CHECK(server == NULL);
    return 0;
}
