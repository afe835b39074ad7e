// One process, so that the tests share one Chromium.
import "./bench/index.js";
import "./debugger/index.js";
import "./drawing/index.js";
import "./lane.js";
import "./live.js";
import "./replay.js";
import "./room/index.js";
