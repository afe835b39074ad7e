---@meta
-- Types for editors that use the Lua language server. Add this file's folder to
-- `workspace.library`, and put `---@type pawl.Rules` above the table that your file returns.

---@alias pawl.Id integer
---@alias pawl.Ref pawl.Id|string An id or a name.
---@alias pawl.Datum boolean|number|string
---@alias pawl.Role "spectator"|"player"|"admin"
---@alias pawl.VectorLike pawl.Vector|[number, number]
---@alias pawl.EventType
---| "joint_break" | "belt_break" | "contact_begin" | "contact_end" | "sensor_begin" | "sensor_end"
---| "hit" | "switch_on" | "switch_off" | "player_join" | "player_leave" | "body_disabled" | "spawn"
---| "signal" | "jump" | "land"

---@class pawl.Vector
---@field x number
---@field y number

---@class pawl.Rules
---@field before_step? fun(game: pawl.Game) On the server, and in each client's prediction.
---@field start? fun(game: pawl.Game, settings: table): string? A reason refuses the room.
---@field veto? fun(game: pawl.Game, command: pawl.Command): string? A reason refuses the command.
---@field refuse_joiner? fun(game: pawl.Game, joiner: pawl.Joiner): string? A reason refuses them.

---@class pawl.Operation
---@field op string Such as "create_body". The other fields are those of JSON.
---@field [string] any

---@class pawl.Command
---@field player integer
---@field operations pawl.Operation[]

---@class pawl.Joiner
---@field name string Empty for a guest.
---@field team integer
---@field role pawl.Role

---@class pawl.Player: pawl.Joiner
---@field id integer
---@field present boolean

---@class pawl.Message
---@field player integer
---@field channel integer
---@field data string

---@class pawl.Event
---@field type pawl.EventType
---@field subject? pawl.Id The joint, link, part or body that it is about.
---@field body_a? pawl.Id The sensor, where there is one.
---@field body_b? pawl.Id
---@field shape_a? integer
---@field shape_b? integer
---@field point? pawl.Vector
---@field normal? pawl.Vector From A to B.
---@field speed? number
---@field force? number
---@field torque? number
---@field player? integer
---@field cause? string
---@field name? string
---@field value? number

---@class pawl.Entity
---@field id pawl.Id
---@field name? string
---@field tag? string
---@field type string
---@field owner integer

---@class pawl.Body: pawl.Entity
---@field position pawl.Vector
---@field angle number
---@field velocity pawl.Vector
---@field spin number
---@field mass number
---@field awake boolean
---@field enabled boolean
---@field submerged number The share of its area that is in a fluid, from 0 to 1.

---@class pawl.Character
---@field grounded boolean
---@field seated boolean
---@field move number
---@field air_ticks integer
---@field ground? pawl.Id This and the rest are there while it is grounded.
---@field ground_shape? integer
---@field normal? pawl.Vector
---@field foot? pawl.Vector From its origin to where it touches.
---@field ground_velocity? pawl.Vector

---@class pawl.Joint: pawl.Entity
---@field body_a? pawl.Id Nil for the fixed world.
---@field body_b pawl.Id
---@field force number
---@field torque number
---@field attachment boolean

---@class pawl.Contact
---@field other pawl.Id
---@field shape integer
---@field other_shape integer
---@field sensor boolean
---@field normal pawl.Vector It points at this body: up, for one that stands on the ground.
---@field point pawl.Vector
---@field separation number
---@field impulse number
---@field cell? pawl.Cell Where the other shape is a tile.

---@class pawl.Cell
---@field x integer From 0, at the left.
---@field y integer From 0, at the bottom.

---@class pawl.Tile: pawl.Cell
---@field tile integer 0 for none, and k for the map's kind k.
---@field center pawl.Vector In the world.
---@field tag? string
---@field data table<string, any>

---@class pawl.Filter
---@field mask? integer Meets each shape's category.
---@field sensors? boolean
---@field ignore? pawl.Ref
---@field one_way? boolean False leaves one-way shapes out.

---@class pawl.SlideOptions: pawl.Filter
---@field velocity? pawl.VectorLike
---@field skin? number
---@field max_passes? integer

---@class pawl.Overlap
---@field body pawl.Id
---@field shape integer
---@field cell? pawl.Cell Where the shape is a tile.

---@class pawl.Hit: pawl.Overlap
---@field fraction number
---@field point pawl.Vector
---@field normal pawl.Vector

---@class pawl.Touch: pawl.Overlap
---@field point pawl.Vector
---@field normal pawl.Vector
---@field at_end boolean The shape is still against it where the slide ends.

---@class pawl.Slide
---@field position pawl.Vector
---@field velocity pawl.Vector That of the options, without what goes into the surfaces.
---@field touches pawl.Touch[]
---@field passes integer
---@field stuck boolean

---@class pawl.Game
---@field tick integer
---@field tick_rate integer
local Game = {}

---Those who are present and not spectators, by id.
---@return pawl.Player[]
function Game:players() end

---@param id integer
---@return pawl.Player?
function Game:player(id) end

---@param player integer
---@param channel integer From 0 to 15.
---@return number
function Game:control(player, channel) end

---@param player integer
---@param button integer From 0 to 15.
---@return boolean
function Game:held(player, button) end

---True on exactly one tick for each press.
---@param player integer
---@param button integer From 0 to 15.
---@return boolean
function Game:pressed(player, button) end

---@param player integer
---@return pawl.Vector
function Game:aim(player) end

---@param player integer
---@return string
function Game:input_data(player) end

---Those posted in this tick.
---@return pawl.Message[]
function Game:messages() end

---Those of the last step.
---@param type? pawl.EventType
---@param about? pawl.Ref
---@return pawl.Event[]
function Game:events(type, about) end

---@param body pawl.Ref?
---@return pawl.Body?
function Game:body(body) end

---@param body pawl.Ref?
---@return pawl.Character?
function Game:character(body) end

---A point of the world in the body's own frame, as a joint's `anchor_a` or `anchor_b` takes it.
---@param body pawl.Ref?
---@param point pawl.VectorLike
---@return pawl.Vector?
function Game:local_point(body, point) end

---Where a point in the body's own frame now is.
---@param body pawl.Ref?
---@param point pawl.VectorLike
---@return pawl.Vector?
function Game:world_point(body, point) end

---@param joint pawl.Ref?
---@return pawl.Joint?
function Game:joint(joint) end

---The fields that would create the body or joint.
---@param entity pawl.Ref?
---@return table?
function Game:definition(entity) end

---What players may build, as `set_build_rules` takes it. It is nil if they may build anything.
---@return table?
function Game:build_rules() end

---@param entity pawl.Ref?
---@return string?
function Game:tag(entity) end

---@param entity pawl.Ref?
---@param key string
---@return pawl.Datum?
---@overload fun(self: pawl.Game, entity: pawl.Ref?): table<string, pawl.Datum>
function Game:data(entity, key) end

---@param key string
---@return any
function Game:get(key) end

---@param tag string
---@return pawl.Id[] bodies
function Game:tagged(tag) end

---@param body pawl.Ref?
---@return pawl.Id[]
function Game:joints(body) end

---@param body pawl.Ref?
---@return pawl.Contact[]
function Game:contacts(body) end

---Nil outside the map, or if the body has none.
---@param body pawl.Ref?
---@param x integer
---@param y integer
---@return pawl.Tile?
function Game:tile(body, x, y) end

---The same, for the cell at a point of the world.
---@param body pawl.Ref?
---@param point pawl.VectorLike
---@return pawl.Tile?
function Game:tile_at(body, point) end

---Its `tile_size`, `width`, `height` and `kinds`.
---@param body pawl.Ref?
---@return table?
function Game:tile_map(body) end

---@param from pawl.VectorLike
---@param translation pawl.VectorLike
---@param filter? pawl.Filter
---@return pawl.Hit[] hits The nearest first.
function Game:cast_ray(from, translation, filter) end

---@param shape table
---@param from pawl.VectorLike
---@param angle number
---@param translation pawl.VectorLike
---@param filter? pawl.Filter
---@return pawl.Hit[] hits The nearest first.
function Game:cast_shape(shape, from, angle, translation, filter) end

---@param shape table
---@param from pawl.VectorLike
---@param angle number
---@param translation pawl.VectorLike
---@param options? pawl.SlideOptions
---@return pawl.Slide
function Game:slide_shape(shape, from, angle, translation, options) end

---@param point pawl.VectorLike
---@param filter? pawl.Filter
---@return pawl.Overlap[]
function Game:overlap_point(point, filter) end

---@param shape table
---@param position pawl.VectorLike
---@param angle? number
---@param filter? pawl.Filter
---@return pawl.Overlap[]
function Game:overlap_shape(shape, position, angle, filter) end

---Applies it at once, as the host.
---@param operation pawl.Operation
---@return pawl.Id|true|nil done The id of the first thing that it created, if any. Nil if refused.
---@return string? refusal
function Game:command(operation) end

---@param key string
---@param value any At most 256 bytes as JSON. Nil erases the key.
---@return true? done
---@return string? refusal
function Game:set(key, value) end

---@param entity pawl.Ref
---@param key string
---@param value pawl.Datum? Nil erases the key.
---@return true? done
---@return string? refusal
function Game:set_data(entity, key, value) end

---@param player integer
---@param reason? string
function Game:kick(player, reason) end

---@param player integer
---@param reason? string
function Game:ban(player, reason) end

---Makes this tick the last.
---@param result? any
function Game:finish(result) end
