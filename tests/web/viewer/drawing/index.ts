import "./bodies.js";
import "./ghost.js";
import "./tiles.js";
