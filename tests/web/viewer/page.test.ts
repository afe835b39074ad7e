// One process, so that the tests share one Chromium.
import "./lane.js";
import "./live.js";
import "./replay.js";
