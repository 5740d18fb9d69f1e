/* A function with a stack of its own, which runs only between a resume and its next yield. */
#pragma once

typedef struct coroutine coroutine;

/* `body` must never return. Returns NULL when memory runs out. */
coroutine *coroutine_create(void (*body)(void *argument), void *argument);
void coroutine_destroy(coroutine *routine); /* takes NULL; must not be running */

void coroutine_resume(coroutine *routine);
void coroutine_yield(coroutine *routine); /* from inside it */
