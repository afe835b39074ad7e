// One process, so that the tests share one Chromium.
import "./plugin.js";
import "./guide.js";
import "./platformer.js";
