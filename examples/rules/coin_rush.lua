-- Coin Rush: buggies race for a coin, and the first to collect three wins.
-- docs/tutorial.md walks through it.
--
--   pawl serve --rules coin_rush.lua

local THROTTLE = 0 -- The control that drives a buggy: 1 is flat out to the right.

-- A floor with a hump, between two walls.
local GROUND = {{-12, 30}, {-12, 0}, {-3, 0}, {0, 0.4}, {3, 0}, {12, 0}, {12, 30}}

local function wheel(name, x)
  return {name = name, position = {x, 0}, shapes = {{type = "circle", radius = 0.45, friction = 1}}}
end

local function axle(name, to, x)
  return {name = name, type = "revolute", body_a = "chassis", body_b = to, anchor = {x, 0},
          enable_motor = true, max_motor_effort = 6}
end

-- Its wheels stand above its chassis, so it drives upside down too.
local BUGGY = {
  bodies = {
    {name = "chassis", shapes = {{type = "box", half_extents = {0.8, 0.15}, density = 6}}},
    wheel("rear", -0.8),
    wheel("front", 0.8),
  },
  joints = {axle("rear_axle", "rear", -0.8), axle("front_axle", "front", 0.8)},
  -- Rolling to the right is clockwise, which is negative.
  controls = {
    {joint = "rear_axle", channel = THROTTLE, scale = -20},
    {joint = "front_axle", channel = THROTTLE, scale = -20},
  },
}

local function place_coin(game, x)
  game:command{op = "create_body", name = "coin", type = "static", position = {x, 0.8},
               shapes = {{type = "circle", radius = 0.6, sensor = true}}}
end

local function hand_out_buggies(game)
  for _, left in ipairs(game:events("player_leave")) do
    local chassis = game:body(left.player .. "/chassis")
    if chassis then game:command{op = "destroy_assembly", body = chassis.id} end
  end
  for _, player in ipairs(game:players()) do
    if not game:body(player.id .. "/chassis") then
      game:command{op = "place_blueprint", blueprint = BUGGY, owner = player.id,
                   name_prefix = player.id .. "/", position = {4 * (player.id % 5) - 8, 2}}
    end
  end
end

local function award_coin(game, player)
  local score = (game:get("score/" .. player.id) or 0) + 1
  game:set("score/" .. player.id, score)
  game:command{op = "destroy_body", body = "coin"}
  if score >= game:get("coins_to_win") then game:finish{winner = player.name} end
end

---@type pawl.Rules
return {
  start = function(game, settings)
    local coins = settings.coins or 3
    if math.type(coins) ~= "integer" or coins < 1 then
      return "coins must be a whole number, 1 or more"
    end
    game:set("coins_to_win", coins)
    game:command{op = "create_body", name = "ground", type = "static",
                 shapes = {{type = "chain", vertices = GROUND, friction = 1}}}
    place_coin(game, 9)
  end,

  before_step = function(game)
    hand_out_buggies(game)
    if not game:body("coin") then place_coin(game, math.random(-9, 9)) end
    for _, touch in ipairs(game:events("sensor_begin", "coin")) do
      local toucher = game:body(touch.body_b)
      if toucher and toucher.owner ~= 0 then return award_coin(game, game:player(toucher.owner)) end
    end
  end,

  -- Controls never come here. Anything else is cheating, such as teleporting one's own buggy.
  veto = function() return "a player may only drive" end,
}
