package org.varve.inference.trajectories;

/** A rising function of an age: the mass below it under some density. */
interface Ruler {
    Ruler EVEN = new Ruler() {
        @Override
        public double mass(double age) {
            return age;
        }

        @Override
        public double age(double mass) {
            return mass;
        }

        @Override
        public double density(double age) {
            return 1;
        }

        @Override
        public double missedSlope(double age) {
            return 0;
        }
    };

    double mass(double age);

    /** The inverse of {@link #mass}. */
    double age(double mass);

    double density(double age);

    /** The derivative of the log of what its density leaves of the age's calibrations. */
    double missedSlope(double age);
}
