#pragma once

// All of orrery::orrery's C++ API.

#include "orrery/actor.h"
#include "orrery/actors.h"
#include "orrery/autosave.h"
#include "orrery/bytes.h"
#include "orrery/clock.h"
#include "orrery/command.h"
#include "orrery/event.h"
#include "orrery/kind.h"
#include "orrery/observer.h"
#include "orrery/pacer.h"
#include "orrery/pid.h"
#include "orrery/random.h"
#include "orrery/rate.h"
#include "orrery/run.h"
#include "orrery/runner.h"
#include "orrery/scheduler.h"
#include "orrery/section.h"
#include "orrery/snapshot.h"
#include "orrery/time.h"
