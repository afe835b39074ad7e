// The client's side of TLS, with the server's certificate and name checked.
#pragma once

#include <asio/ip/tcp.hpp>
#include <asio/ssl.hpp>

#include "error_text.hpp"
#include "pawl/client/client.hpp"
#include "system_roots.hpp"

namespace pawl::client {

/// Whom to trust, and what name to expect.
class TlsContext {
public:
    /// Throws Error if the certificates to trust cannot be read.
    TlsContext(const TlsOptions& options, const std::string& host)
        : serverName_(options.serverName.empty() ? host : options.serverName),
          followsHost_(options.serverName.empty()) {
        SSL_CTX_set_min_proto_version(context_.native_handle(), TLS1_2_VERSION);
        context_.set_verify_mode(asio::ssl::verify_peer);
        try {
            options.caFile.empty() ? trustSystemRoots(context_.native_handle())
                                   : context_.load_verify_file(options.caFile);
        } catch (const asio::system_error& error) {
            throw Error(ErrorCode::invalid, "cannot read PEM certificates from \"" +
                                                options.caFile + "\": " + errorText(error.code()));
        }
    }

    void setHost(const std::string& host) {
        if (followsHost_) serverName_ = host;
    }

private:
    friend class TlsStream;
    asio::ssl::context context_{asio::ssl::context::tls_client};
    std::string serverName_;
    bool followsHost_;
};

class TlsStream : public asio::ssl::stream<asio::ip::tcp::socket&> {
public:
    TlsStream(asio::ip::tcp::socket& socket, TlsContext& context)
        : stream(socket, context.context_), named_(expectName(context.serverName_)) {}

    /// Calls `done` with why it failed, or with nothing.
    template <class Done>
    void shakeHands(const Done& done) {
        if (!named_) return done("its name cannot be checked");
        async_handshake(client, [done, ssl = native_handle()](asio::error_code failure) {
            if (!failure) return done(std::nullopt);
            const long verdict = SSL_get_verify_result(ssl);
            done(verdict == X509_V_OK ? errorText(failure)
                                      : X509_verify_cert_error_string(verdict));
        });
    }

    static bool isCutShort(asio::error_code error) {
        return error == asio::ssl::error::stream_truncated;
    }

private:
    bool expectName(const std::string& name) {
        SSL* ssl = native_handle();
        if (X509_VERIFY_PARAM_set1_ip_asc(SSL_get0_param(ssl), name.c_str()) == 1) return true;
        return SSL_set1_host(ssl, name.c_str()) == 1 &&
               SSL_set_tlsext_host_name(ssl, name.c_str()) == 1;
    }

    bool named_;
};

}  // namespace pawl::client
