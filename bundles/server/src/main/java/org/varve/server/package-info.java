/** The headless server: a queue of jobs behind a JSON API. */
@NullMarked
package org.varve.server;

import org.jspecify.annotations.NullMarked;
