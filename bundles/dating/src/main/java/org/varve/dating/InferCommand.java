package org.varve.dating;

import java.util.List;
import org.osgi.service.component.annotations.Component;
import org.varve.api.command.Command;
import org.varve.api.command.Parameter;
import org.varve.api.command.Report;
import org.varve.api.model.AnalysisReader;
import org.varve.runs.RecordedCommand;
import org.varve.runs.RunRecord;

/** Samples unrooted trees. */
@Component(service = Command.class)
public final class InferCommand extends RecordedCommand {
    @Override
    public String name() {
        return "infer";
    }

    @Override
    public String description() {
        return "Sample unrooted trees, without a clock.";
    }

    @Override
    public List<Parameter<?>> parameters() {
        return withCommon();
    }

    @Override
    protected Report execute(RunRecord record) {
        return DatingRun.execute(record, AnalysisReader.Rooting.UNROOTED, null).report();
    }
}
