import "./address.js";
import "./bundles.js";
import "./following.js";
import "./one_picture.js";
import "./players.js";
import "./statement.js";
import "./timeline.js";
