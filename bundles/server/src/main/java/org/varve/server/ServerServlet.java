package org.varve.server;

import jakarta.servlet.Servlet;
import jakarta.servlet.http.HttpServlet;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.nio.file.InvalidPathException;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import org.osgi.service.component.annotations.Activate;
import org.osgi.service.component.annotations.Component;
import org.osgi.service.component.annotations.ConfigurationPolicy;
import org.osgi.service.component.annotations.Deactivate;
import org.osgi.service.component.annotations.Reference;
import org.varve.api.InputException;
import org.varve.api.command.CommandRunner;
import org.varve.text.Json;

/** The whole server, while Config Admin has its settings. */
@Component(
        service = Servlet.class,
        immediate = true,
        configurationPid = ServerSettings.PID,
        configurationPolicy = ConfigurationPolicy.REQUIRE,
        property = "osgi.http.whiteboard.servlet.pattern=/*")
public final class ServerServlet extends HttpServlet {
    private static final long serialVersionUID = 1;
    private static final List<String> SCRIPTS =
            List.of("api.js", "files.js", "table.js", "form.js", "jobs.js", "start.js");

    private final transient Gate gate;
    private final transient JobQueue queue;
    private final transient Routes routes;
    private final transient ReportLinks links = new ReportLinks();

    @Activate
    public ServerServlet(Map<String, Object> properties, @Reference CommandRunner runner) throws IOException {
        ServerSettings settings = ServerSettings.of(ServerSettings.arguments(properties));
        gate = new Gate(settings);
        queue = new JobQueue(settings, runner);
        routes = new Routes(
                queue, new Drafts(queue, runner, settings), new JobViews(links, runner, settings), runner, settings);
    }

    List<String> faults() {
        return queue.faults;
    }

    @Deactivate
    void stop() {
        queue.close();
    }

    @Override
    protected void service(HttpServletRequest request, HttpServletResponse response) throws IOException {
        response.setHeader("Cache-Control", "no-store");
        response.setHeader("X-Content-Type-Options", "nosniff");
        response.setHeader("Content-Security-Policy", "default-src 'none'; frame-ancestors 'none'");
        String path = Objects.toString(request.getPathInfo(), "/");
        try {
            gate.requireOwnHost(request);
            if (path.equals("/health")) {
                Routes.json(response, Json.object("status", "up"));
                return;
            }
            if (path.startsWith(ReportLinks.PREFIX)) {
                links.send(path, queue, response);
                return;
            }
            boolean admitted = gate.hasToken(request);
            if (!admitted) {
                response.setStatus(HttpServletResponse.SC_UNAUTHORIZED);
                response.setHeader("WWW-Authenticate", "Bearer");
            }
            if (path.equals("/")) {
                page(response);
            } else if (admitted) {
                routes.answer(path, request, response);
            } else {
                throw new Refusal(
                        HttpServletResponse.SC_UNAUTHORIZED,
                        "Send the header 'Authorization: Bearer TOKEN'. The token is in the server's data folder.");
            }
        } catch (Refusal e) {
            refuse(response, e.status, e);
        } catch (InputException | InvalidPathException e) {
            refuse(response, HttpServletResponse.SC_BAD_REQUEST, e);
        } catch (IOException | RuntimeException e) {
            refuse(response, HttpServletResponse.SC_INTERNAL_SERVER_ERROR, e);
        }
    }

    /** The page holds no data. It is also the answer to a browser without the token, for which it then asks. */
    private static void page(HttpServletResponse response) throws IOException {
        String nonce = UUID.randomUUID().toString();
        response.setHeader(
                "Content-Security-Policy",
                "default-src 'none'; frame-ancestors 'none'; form-action 'none'; connect-src 'self'; script-src 'nonce-"
                        + nonce + "'; style-src 'nonce-" + nonce + "'");
        StringBuilder script = new StringBuilder();
        for (String name : SCRIPTS) {
            script.append(Routes.resource("page/" + name));
        }
        Routes.text(
                response,
                "text/html",
                Routes.resource("page/page.html")
                        .replace("NONCE", nonce)
                        .replace("STYLE", Routes.resource("page/page.css"))
                        .replace("SCRIPT", script));
    }

    private static void refuse(HttpServletResponse response, int status, Exception cause) throws IOException {
        if (response.isCommitted()) {
            // A download that has begun must break off, not end as if it were whole.
            throw new IOException(cause);
        }
        response.resetBuffer();
        response.setStatus(status);
        Routes.json(response, Json.object("error", String.valueOf(cause.getMessage())));
    }
}
