import java.io.File;
import java.util.ArrayList;
import nextflow.config.control.ConfigParser;
import nextflow.script.control.ScriptParser;
import org.codehaus.groovy.control.SourceUnit;
import org.codehaus.groovy.control.messages.SyntaxErrorMessage;

/** Prints what Nextflow's strict parser rejects in the given scripts and configurations. */
class StrictSyntax {
    public static void main(String[] paths) {
        var scripts = new ScriptParser();
        var configs = new ConfigParser();
        var sources = new ArrayList<SourceUnit>();
        for (var path : paths) {
            var file = new File(path).getAbsoluteFile();
            sources.add(path.endsWith(".nf") ? scripts.parse(file) : configs.parse(file));
        }
        scripts.analyze();
        configs.analyze();
        var failed = sources.stream().filter(source -> source.getErrorCollector().hasErrors()).toList();
        for (var source : failed) {
            for (var error : source.getErrorCollector().getErrors()) {
                System.out.println(source.getName() + ": " + ((SyntaxErrorMessage) error).getCause().getMessage());
            }
        }
        System.exit(failed.isEmpty() ? 0 : 1);
    }
}
