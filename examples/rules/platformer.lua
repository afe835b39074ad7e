-- A platformer-shooter with building. Control 0 runs, and the aim is a direction. Button 0 jumps,
-- or in the air stomps; button 1 fires; button 2 builds a block.
--
--   pawl serve --rules platformer.lua

local RUN, JUMP, FIRE, BUILD, UNUSED = 0, 0, 1, 2, 3
local RUN_SPEED, RUN_ACCELERATION, JUMP_SPEED, BULLET_SPEED, KNOCKBACK = 6, 40, 9, 25, 3
local HEALTH, BULLET_SECONDS, BLOCK_SECONDS = 5, 1, 4

local function slab(game, x, y, half_width, half_height)
  game:command{op = "create_body", type = "static", position = {x, y},
               shapes = {{type = "box", half_extents = {half_width, half_height}}}}
end

local function spawn_hero(game, player, name)
  game:command{op = "create_body", name = name, tag = "hero", owner = player,
               position = {5 * (player % 8) - 17.5, 1}, mass = 1, fixed_rotation = true,
               character = {player = player, move_channel = RUN, jump_button = JUMP, drop_button = UNUSED,
                            speed = RUN_SPEED, acceleration = RUN_ACCELERATION, air_control = 1, air_braking = 1,
                            jump_speed = JUMP_SPEED, coyote_time = 0, jump_buffer = 0},
               shapes = {{type = "capsule", a = {0, -0.4}, b = {0, 0.4}, radius = 0.4}},
               data = {health = HEALTH}}
end

-- The engine jumps it, if it is on the ground.
local function jump_or_stomp(game, player, name)
  local grounded = game:character(name).grounded
  game:command{op = "signal", name = grounded and "jump" or "stomp", player = player}
  if not grounded then
    game:command{op = "set_body", body = name, velocity = {game:body(name).velocity.x, -JUMP_SPEED}}
  end
end

-- The point that far from the hero along the aim, and the aim as a unit vector.
local function along_aim(game, player, hero, distance)
  local aim = game:aim(player)
  local angle = math.atan(aim.y, aim.x)
  local x, y = math.cos(angle), math.sin(angle)
  return {hero.position.x + distance * x, hero.position.y + distance * y}, x, y
end

local function fire(game, player, hero)
  local muzzle, x, y = along_aim(game, player, hero, 1)
  game:command{op = "create_body", tag = "bullet", owner = player, position = muzzle, bullet = true,
               velocity = {BULLET_SPEED * x, BULLET_SPEED * y}, gravity_scale = 0,
               shapes = {{type = "circle", radius = 0.1}},
               data = {expires = game.tick + BULLET_SECONDS * game.tick_rate}}
end

local function build(game, player, hero)
  game:command{op = "create_body", tag = "block", owner = player,
               position = along_aim(game, player, hero, 1.5),
               shapes = {{type = "box", half_extents = {0.4, 0.4}}},
               data = {expires = game.tick + BLOCK_SECONDS * game.tick_rate}}
end

local function strike(game, bullet, target)
  if game:tag(target) == "hero" and game:body(target) then
    local hero = game:body(target)
    local health = game:data(target, "health") - 1
    game:command{op = "signal", name = "hit", body = target, player = bullet.owner, value = health}
    if health > 0 then
      local push = hero.position.x > bullet.position.x and KNOCKBACK or -KNOCKBACK
      game:command{op = "apply_impulse", body = target, impulse = {push, 0}}
    else
      local key = "score/" .. bullet.owner
      game:set(key, (game:get(key) or 0) + 1)
    end
    game:set_data(target, "health", health > 0 and health or HEALTH)
  end
  game:command{op = "destroy_body", body = bullet.id}
end

local function strike_if_bullet(game, id, other)
  -- One that touched two things in a step has gone by the second.
  local bullet = game:tag(id) == "bullet" and game:body(id)
  if bullet then strike(game, bullet, other) end
end

local function sweep(game, tag)
  for _, id in ipairs(game:tagged(tag)) do
    if game:data(id, "expires") <= game.tick then game:command{op = "destroy_body", body = id} end
  end
end

---@type pawl.Rules
return {
  start = function(game)
    game:command{op = "set_world", gravity = {0, -20}}
    slab(game, 0, -1, 22, 1)
    slab(game, -21, 10, 1, 10)
    slab(game, 21, 10, 1, 10)
    for x = -15, 15, 10 do slab(game, x, 1.8, 1.5, 0.1) end
  end,

  before_step = function(game)
    for _, touch in ipairs(game:events("contact_begin")) do
      strike_if_bullet(game, touch.body_a, touch.body_b)
      strike_if_bullet(game, touch.body_b, touch.body_a)
    end
    for _, player in ipairs(game:players()) do
      local id = player.id
      local name = "hero/" .. id
      if game:tag(name) then
        if game:pressed(id, JUMP) then jump_or_stomp(game, id, name) end
        if game:pressed(id, FIRE) then fire(game, id, game:body(name)) end
        if game:pressed(id, BUILD) then build(game, id, game:body(name)) end
      else
        spawn_hero(game, id, name)
      end
    end
    for _, left in ipairs(game:events("player_leave")) do
      local hero = game:body("hero/" .. left.player)
      if hero then game:command{op = "destroy_body", body = hero.id} end
    end
    if game.tick % 10 == 0 then
      sweep(game, "bullet")
      sweep(game, "block")
    end
  end,

  veto = function() return "a player may only send input" end,
}
