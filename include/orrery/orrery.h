#pragma once

// All of orrery::orrery's C++ API.

#include "orrery/autosave.h"
#include "orrery/bytes.h"
#include "orrery/clock.h"
#include "orrery/event.h"
#include "orrery/kind.h"
#include "orrery/observer.h"
#include "orrery/pid.h"
#include "orrery/random.h"
#include "orrery/rate.h"
#include "orrery/run.h"
#include "orrery/scheduler.h"
#include "orrery/section.h"
#include "orrery/snapshot.h"
#include "orrery/time.h"
