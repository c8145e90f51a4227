#pragma once

// Random definitions and operations.

#include "model/dice.h"
#include "model/effects/world.h"

namespace orrery::model::effects {

Rules roll_rules(Dice& dice);
Operation roll_operation(Dice& dice, const Rules& rules);

}  // namespace orrery::model::effects
