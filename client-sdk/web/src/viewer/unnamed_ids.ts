import type { Operation } from "../wire/types.gen.js";

/**
 * How many of its sender's ids the world gives out for an operation that has no `id` of its own.
 * There is no default case, so a new operation does not compile until it is listed here.
 */
export function unnamedIds(operation: Exclude<Operation, { id: unknown }>): number {
  switch (operation.op) {
    case "place_blueprint": {
      const { bodies, joints, parts, links } = operation.blueprint;
      return bodies.length + joints.length + parts.length + links.length;
    }
    case "destroy_body":
    case "set_body":
    case "add_shape":
    case "remove_shape":
    case "apply_impulse":
    case "apply_angular_impulse":
    case "apply_force":
    case "apply_torque":
    case "drop_through":
    case "explode":
    case "destroy_joint":
    case "set_joint":
    case "destroy_part":
    case "press_switch":
    case "destroy_link":
    case "set_world":
    case "set_build_rules":
    case "join":
    case "leave":
    case "set_control":
    case "set_input":
    case "bind_control":
    case "post_message":
    case "set_value":
    case "transfer_assembly":
    case "destroy_assembly":
    case "signal":
    case "move_character":
    case "set_tiles":
      return 0;
  }
}
