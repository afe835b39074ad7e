// The page on a running server.
import "./access.js";
import "./address.js";
import "./outages.js";
import "./reports.js";
import "./verifier.js";
