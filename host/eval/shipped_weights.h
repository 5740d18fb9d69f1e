/* The text of shipped.weights, which build.cmake compiles in. */
#pragma once

extern const unsigned char eval_shipped_weights_text[];
