package org.varve.models.clock;

import org.osgi.service.component.annotations.Component;
import org.varve.api.model.ClockModel;
import org.varve.api.model.OneRate;

/** One rate on every branch. */
@Component(service = ClockModel.class)
public final class StrictClock extends OneRate {}
