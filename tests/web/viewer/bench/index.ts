import "./breaks.js";
import "./features.js";
import "./handling.js";
import "./numbers.js";
import "./phone.js";
import "./selection.js";
