# The replay loop does no I/O. It is part of pawl::protocol, because recoverJournal runs on it.
target_sources(pawl_protocol PRIVATE core/replayer.cpp)
pawl_public_headers(protocol core/include)
