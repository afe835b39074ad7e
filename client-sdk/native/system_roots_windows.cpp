// OpenSSL 3.0 cannot read Windows' certificate stores, so the roots are copied.

// In this order: windows.h would otherwise bring in an older Winsock, and OpenSSL takes back names
// that wincrypt.h defines.
// clang-format off
#include <winsock2.h>
#include <windows.h>
#include <wincrypt.h>
#include <openssl/err.h>
#include <openssl/ssl.h>
// clang-format on

#include <algorithm>
#include <memory>
#include <span>
#include <string_view>
#include <vector>

#include "system_roots.hpp"

namespace pawl::client {
namespace {

struct CloseStore {
    void operator()(HCERTSTORE store) const { CertCloseStore(store, 0); }
};
using SystemStore = std::unique_ptr<void, CloseStore>;

/// The user's store of that name, which takes in the machine's.
SystemStore openStore(const wchar_t* name) {
    return SystemStore(CertOpenStore(CERT_STORE_PROV_SYSTEM_W, 0, 0,
                                     CERT_SYSTEM_STORE_CURRENT_USER | CERT_STORE_READONLY_FLAG,
                                     name));
}

/// Many of Windows' roots are trusted only to sign code or mail.
bool mayVouchForServers(PCCERT_CONTEXT root) {
    DWORD size = 0;
    if (CertGetEnhancedKeyUsage(root, 0, nullptr, &size) == FALSE) return false;
    std::vector<CERT_ENHKEY_USAGE> usage(size / sizeof(CERT_ENHKEY_USAGE) + 1);
    SetLastError(0);
    if (CertGetEnhancedKeyUsage(root, 0, usage.data(), &size) == FALSE) return false;
    const std::span uses(usage[0].rgpszUsageIdentifier, usage[0].cUsageIdentifier);
    // An empty list means every use or none, and the last error says which.
    if (uses.empty()) return GetLastError() == static_cast<DWORD>(CRYPT_E_NOT_FOUND);
    return std::find(uses.begin(), uses.end(), std::string_view(szOID_PKIX_KP_SERVER_AUTH)) !=
           uses.end();
}

bool isIn(const SystemStore& store, PCCERT_CONTEXT certificate) {
    if (!store) return false;
    const PCCERT_CONTEXT found = CertFindCertificateInStore(
        store.get(), X509_ASN_ENCODING, 0, CERT_FIND_EXISTING, certificate, nullptr);
    CertFreeCertificateContext(found);
    return found != nullptr;
}

}  // namespace

void trustSystemRoots(SSL_CTX* context) {
    const SystemStore roots = openStore(L"Root");
    const SystemStore distrusted = openStore(L"Disallowed");
    if (!roots) return;
    PCCERT_CONTEXT root = nullptr;
    while ((root = CertEnumCertificatesInStore(roots.get(), root)) != nullptr) {
        if (!mayVouchForServers(root) || isIn(distrusted, root)) continue;
        const unsigned char* bytes = root->pbCertEncoded;
        X509* parsed = d2i_X509(nullptr, &bytes, static_cast<long>(root->cbCertEncoded));
        if (parsed != nullptr) X509_STORE_add_cert(SSL_CTX_get_cert_store(context), parsed);
        X509_free(parsed);
    }
    ERR_clear_error();
}

}  // namespace pawl::client
