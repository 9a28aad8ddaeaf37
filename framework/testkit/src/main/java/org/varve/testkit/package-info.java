/** Contract tests, and a job that needs no framework. */
@NullMarked
package org.varve.testkit;

import org.jspecify.annotations.NullMarked;
