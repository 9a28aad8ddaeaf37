/** Array jobs on a Slurm cluster that shares the run's folder. */
@NullMarked
package org.varve.slurm;

import org.jspecify.annotations.NullMarked;
