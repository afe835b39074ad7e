-- Brawl: rockets, grappling hooks and buggies in a cave, for 2 to 8 players. See README.md.
--
--   pawl serve --scene level.tmj --rules rules.lua

local RUN = 0                                       -- A control. It also drives a buggy.
local JUMP, DROP, FIRE, HOOK, USE = 0, 1, 2, 3, 4   -- Buttons. The aim is a direction.

local MOST_PLAYERS, HEALTH, RESPAWN_SECONDS, FORFEIT_SECONDS = 8, 100, 2, 5
local ROCKET_SPEED, RELOAD_SECONDS, BLAST_RADIUS, BLAST_DAMAGE, DIG_RADIUS = 24, 0.7, 2.5, 60, 1.4
local HOOK_REACH, SEAT_REACH, RAM_SPEED, AXLE_STRENGTH, WRECK_SECONDS = 14, 2.5, 6, 6000, 6

local function after(game, seconds) return game.tick + math.floor(seconds * game.tick_rate) end

local function distance(a, b) return math.sqrt((a.x - b.x) * (a.x - b.x) + (a.y - b.y) * (a.y - b.y)) end

-- Only the aim's direction counts, so no aim can make a shot faster or a hook longer.
local function along_aim(game, player, length)
  local aim = game:aim(player)
  local angle = math.atan(aim.y, aim.x)
  return {length * math.cos(angle), length * math.sin(angle)}
end

-- Debris keeps its name until it is swept up, and then what had that name is made anew.
local function scrap(game, body, seconds)
  for _, joint in ipairs(game:joints(body)) do game:command{op = "destroy_joint", joint = joint} end
  game:command{op = "set_body", body = body, tag = "debris", character = {enabled = false}, spin = 8,
               data = {expires = after(game, seconds)}}
end

---------------------------------------------------------------------------------------- The round

local function score_of(game, player) return game:get("score/" .. player) or {points = 0, tick = 0} end

local function award_point(game, player)
  if not game:get("ends_at") then return end -- Still warming up.
  local points = score_of(game, player).points + 1
  game:set("score/" .. player, {points = points, tick = game.tick})
  if points >= game:get("settings").points then game:set("ends_at", game.tick) end
end

-- A tie goes to whoever got there first.
local function finish(game, players)
  local standings = {}
  for place, player in ipairs(players) do
    local score = score_of(game, player.id)
    standings[place] = {player = player.id, name = player.name, points = score.points, tick = score.tick}
  end
  table.sort(standings, function(a, b)
    if a.points ~= b.points then return a.points > b.points end
    return a.tick < b.tick
  end)
  game:finish{winner = standings[1] and standings[1].player, standings = standings}
end

local function referee(game, players)
  local ends_at, forfeit_at = game:get("ends_at"), game:get("forfeit_at")
  if not ends_at then
    if #players >= 2 then game:set("ends_at", after(game, game:get("settings").seconds)) end
  elseif game.tick >= ends_at or #players == 1 and game.tick == forfeit_at then
    finish(game, players)
  elseif (#players == 1) ~= (forfeit_at ~= nil) then
    -- The last one left wins, once the others have had time to reconnect.
    game:set("forfeit_at", #players == 1 and after(game, FORFEIT_SECONDS) or nil)
  end
end

------------------------------------------------------------------------------------------- Heroes

local function safest_spawn(game)
  local best, most_room = nil, -1
  for _, marker in ipairs(game:tagged("spawn")) do
    local at, room = game:body(marker).position, math.huge
    for _, hero in ipairs(game:tagged("hero")) do
      room = math.min(room, distance(at, game:body(hero).position))
    end
    if room > most_room then best, most_room = at, room end
  end
  return best
end

-- The engine runs, jumps and swims it from its player's input, so the rules never move it.
local function spawn_hero(game, player, name)
  game:command{
    op = "create_body", name = name, tag = "hero", owner = player, position = safest_spawn(game), mass = 1,
    character = {player = player, move_channel = RUN, jump_button = JUMP, drop_button = DROP,
                 speed = 8, acceleration = 70, air_control = 0.5, air_braking = 0.15,
                 jump_speed = 13, jump_cut = 0.55, swim_speed = 10},
    shapes = {{type = "capsule", a = {0, -0.35}, b = {0, 0.35}, radius = 0.35, group = -player}},
    data = {health = HEALTH, loaded_at = 0}}
end

local function hurt_hero(game, hero, damage, attacker)
  if hero.owner == attacker then damage = damage // 4 end -- A rocket jump is worth its price.
  local health = game:data(hero.id, "health") - damage
  game:set_data(hero.id, "health", math.max(health, 0))
  game:command{op = "signal", name = health > 0 and "hurt" or "knockout", body = hero.id,
               player = attacker, point = hero.position, value = damage}
  if health > 0 then return end
  scrap(game, hero.id, RESPAWN_SECONDS)
  if attacker ~= hero.owner and attacker ~= 0 then award_point(game, attacker) end
end

-- The rope is a spring of no length, so it hauls in whichever end will give.
local function throw_hook(game, player, hero)
  local hit = game:cast_ray(game:body(hero).position, along_aim(game, player, HOOK_REACH), {ignore = hero})[1]
  if not hit then return end
  game:command{op = "create_joint", name = "rope/" .. player, tag = "rope", owner = player, type = "distance",
               body_a = hit.body, anchor_a = game:local_point(hit.body, hit.point), body_b = hero,
               length = 0, enable_spring = true, spring_hertz = 0.6, spring_damping_ratio = 0.5,
               attachment = true, connected_collision = true, data = hit.cell}
end

------------------------------------------------------------------------------------------ Buggies

local function wheel(name, x)
  return {name = name, tag = "wheel", position = {x, -0.3}, mass = 1,
          shapes = {{type = "circle", radius = 0.5, friction = 3}}}
end

local function axle(to, x)
  return {name = to .. "_axle", tag = "axle", type = "wheel", body_a = "buggy", body_b = to, anchor = {x, -0.3},
          enable_spring = true, spring_hertz = 6, spring_damping_ratio = 0.8,
          enable_motor = true, max_motor_effort = 40, break_force = AXLE_STRENGTH}
end

local SEAT = {0, 0.92}
local BUGGY = {
  bodies = {
    {name = "buggy", tag = "buggy", mass = 6, center_of_mass = {0, -0.4}, data = {health = HEALTH},
     shapes = {{type = "box", half_extents = {1.2, 0.2}}}},
    wheel("left", -1.05),
    wheel("right", 1.05),
  },
  joints = {axle("left", -1.05), axle("right", 1.05)},
  -- The motors follow the buggy's owner. Rolling to the right is clockwise, which is negative.
  controls = {{joint = "left_axle", channel = RUN, scale = -28}, {joint = "right_axle", channel = RUN, scale = -28}},
}

local function get_in(game, player, hero, buggy)
  game:command{op = "set_body", body = hero, position = game:world_point(buggy.id, SEAT),
               angle = buggy.angle, velocity = buggy.velocity}
  game:command{op = "create_joint", name = "seat/" .. player, tag = "seat", owner = player, type = "weld",
               body_a = buggy.id, anchor_a = SEAT, body_b = hero, attachment = true}
  game:command{op = "transfer_assembly", body = buggy.id, owner = player}
end

local function has_driver(game, buggy)
  for _, joint in ipairs(game:joints(buggy)) do
    if game:tag(joint) == "seat" then return true end
  end
end

local function use_buggy(game, player, hero)
  local seat = game:joint("seat/" .. player)
  if seat then return game:command{op = "destroy_joint", joint = seat.id} end
  for _, id in ipairs(game:tagged("buggy")) do
    local buggy = game:body(id)
    if not has_driver(game, id) and distance(buggy.position, game:body(hero).position) < SEAT_REACH then
      if math.cos(buggy.angle) > 0.5 then return get_in(game, player, hero, buggy) end
      return game:command{op = "set_body", body = id, velocity = {0, 10}, spin = 5} -- Flip it back.
    end
  end
end

-- Damage weakens the axles, and the physics decides when one snaps.
local function hurt_buggy(game, buggy, damage)
  local health = math.max(game:data(buggy, "health") - damage, 0)
  game:set_data(buggy, "health", health)
  for _, joint in ipairs(game:joints(buggy)) do
    if game:tag(joint) == "axle" then
      game:command{op = "set_joint", joint = joint, break_force = AXLE_STRENGTH * health / HEALTH}
    end
  end
end

local function wreck(game, garage, buggy)
  game:command{op = "signal", name = "wreck", body = buggy.id, point = buggy.position}
  for _, part in ipairs(BUGGY.bodies) do scrap(game, garage .. part.name, WRECK_SECONDS) end
end

local function tend_garage(game, marker)
  local garage = marker.name .. "/"
  local buggy = game:body(garage .. "buggy")
  if not buggy then
    game:command{op = "place_blueprint", blueprint = BUGGY, name_prefix = garage, position = marker.position}
  elseif buggy.tag == "debris" then
    return
  elseif buggy.submerged > 0.9 or not (game:tag(garage .. "left_axle") and game:tag(garage .. "right_axle")) then
    wreck(game, garage, buggy)
  elseif buggy.owner ~= 0 and not has_driver(game, buggy.id) then
    game:command{op = "transfer_assembly", body = buggy.id, owner = 0} -- The host's motors brake.
  end
end

local function ram(game, id, victim)
  local tag = game:tag(id)
  if tag ~= "buggy" and tag ~= "wheel" or game:tag(victim) ~= "hero" then return end
  local part, hero = game:body(id), game:body(victim)
  local speed = distance(part.velocity, {x = 0, y = 0})
  if speed > RAM_SPEED and part.owner ~= 0 and part.owner ~= hero.owner then
    hurt_hero(game, hero, math.floor(6 * speed), part.owner)
  end
end

------------------------------------------------------------------------------------------ Rockets

-- It shares its hero's group, so it can start inside them, and never on the far side of a wall.
local function fire(game, player, hero)
  game:set_data(hero, "loaded_at", after(game, RELOAD_SECONDS))
  game:command{op = "create_body", tag = "rocket", owner = player, position = game:body(hero).position,
               velocity = along_aim(game, player, ROCKET_SPEED), gravity_scale = 0.2, bullet = true,
               shapes = {{type = "circle", radius = 0.15, density = 2, group = -player}},
               data = {expires = after(game, 2)}}
end

local function dig(game, cell)
  game:command{op = "set_tiles", body = "ground", x = cell.x, y = cell.y, tile = 0}
  for _, rope in ipairs(game:joints("ground")) do
    if game:data(rope, "x") == cell.x and game:data(rope, "y") == cell.y then
      game:command{op = "destroy_joint", joint = rope}
    end
  end
end

local function blast(game, rocket)
  local at = rocket.position
  game:command{op = "destroy_body", body = rocket.id}
  game:command{op = "signal", name = "blast", player = rocket.owner, point = at}
  for _, near in ipairs(game:overlap_shape({type = "circle", radius = DIG_RADIUS}, at)) do
    if near.cell and game:tile(near.body, near.cell.x, near.cell.y).tag == "dirt" then dig(game, near.cell) end
  end
  for _, tag in ipairs{"hero", "buggy"} do
    for _, id in ipairs(game:tagged(tag)) do
      local body = game:body(id)
      local damage = math.floor(BLAST_DAMAGE * (1 - distance(at, body.position) / BLAST_RADIUS))
      if damage > 0 and tag == "hero" then hurt_hero(game, body, damage, rocket.owner) end
      if damage > 0 and tag == "buggy" then hurt_buggy(game, id, damage) end
    end
  end
  game:command{op = "explode", center = at, radius = 0.5, falloff = BLAST_RADIUS - 0.5, impulse_per_meter = 11}
end

------------------------------------------------------------------------------------------- A tick

local function play(game, player)
  local hero, rope = "hero/" .. player, "rope/" .. player
  local tag = game:tag(hero)
  if not tag then spawn_hero(game, player, hero) end
  if tag ~= "hero" then return end
  -- A tap can be over before the tick, and then it is pressed but not held.
  local firing = game:held(player, FIRE) or game:pressed(player, FIRE)
  if firing and game.tick >= game:data(hero, "loaded_at") then fire(game, player, hero) end
  local hooking = game:pressed(player, HOOK)
  if game:tag(rope) and (hooking or not game:held(player, HOOK)) then
    game:command{op = "destroy_joint", joint = rope}
  end
  if hooking then throw_hook(game, player, hero) end
  if game:pressed(player, USE) then use_buggy(game, player, hero) end
end

-- None of this is urgent, so it runs ten times a second.
local function tidy(game)
  for _, id in ipairs(game:tagged("debris")) do
    if game.tick >= game:data(id, "expires") then game:command{op = "destroy_body", body = id} end
  end
  for _, marker in ipairs(game:tagged("garage")) do tend_garage(game, game:body(marker)) end
end

---@type pawl.Rules
return {
  start = function(game, given)
    local settings = {points = given.points or 10, seconds = given.seconds or 180}
    for name, value in pairs(settings) do
      if math.type(value) ~= "integer" or value < 1 or value > 1000000 then
        return name .. " must be a whole number from 1 to 1000000"
      end
    end
    if not game:tagged("spawn")[1] then return "the scene has no spawn markers; use level.tmj" end
    game:set("settings", settings)
  end,

  before_step = function(game)
    for _, hit in ipairs(game:events("hit")) do
      ram(game, hit.body_a, hit.body_b)
      ram(game, hit.body_b, hit.body_a)
    end
    for _, id in ipairs(game:tagged("rocket")) do
      if game:events("contact_begin", id)[1] or game.tick >= game:data(id, "expires") then
        blast(game, game:body(id))
      end
    end
    for _, left in ipairs(game:events("player_leave")) do
      if game:tag("hero/" .. left.player) then scrap(game, "hero/" .. left.player, RESPAWN_SECONDS) end
    end
    local players = game:players()
    while #players > MOST_PLAYERS do game:kick(table.remove(players).id, "the cave is full") end
    for _, player in ipairs(players) do play(game, player.id) end
    if game.tick % 6 == 0 then tidy(game) end
    referee(game, players)
  end,

  veto = function() return "a player may only send input" end,
}
