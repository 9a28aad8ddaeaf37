package org.varve.server;

import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.zip.Deflater;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.varve.runs.Folders;
import org.varve.text.Spelling;

/** A job's files, in and out. */
final class Uploads {

    private Uploads() {}

    /** A file appears whole or not at all, and only in a draft. */
    static void store(ServerJob job, String name, HttpServletRequest request, long limit) throws IOException {
        List<String> steps = List.of(name.split("/", -1));
        if (steps.size() > 10
                || steps.get(0).equalsIgnoreCase(ServerJob.RESULTS)
                || steps.stream().anyMatch(step -> !step.matches("[^.\\p{Cc}\\\\][^\\p{Cc}\\\\]{0,99}"))) {
            throw new Refusal(
                    HttpServletResponse.SC_BAD_REQUEST,
                    "A file's name is a relative path outside results/, with up to ten parts of 100 characters, of which none starts with a dot.");
        }
        Path target = job.inputs().permitted(Path.of(name));
        if (request.getContentLengthLong() < 0) {
            throw new Refusal(HttpServletResponse.SC_LENGTH_REQUIRED, "Send the file with its Content-Length.");
        }
        requireRoom(job, target, request.getContentLengthLong(), limit);
        Path draft = Files.createTempFile(job.folder, ".upload", null);
        try {
            try (FileChannel channel = FileChannel.open(draft, StandardOpenOption.WRITE)) {
                request.getInputStream().transferTo(Channels.newOutputStream(channel));
                channel.force(false);
            }
            synchronized (job) {
                requireRoom(job, target, Files.size(draft), limit);
                job.room().add(target, -1);
                try {
                    Folders.move(draft, target);
                } finally {
                    job.room().add(target, 1);
                }
            }
        } finally {
            Files.deleteIfExists(draft);
        }
    }

    static void remove(ServerJob job, String name) throws IOException {
        synchronized (job) {
            requireDraft(job);
            Path file = job.inputs().permitted(Path.of(name));
            if (Files.isRegularFile(file)) {
                job.room().add(file, -1);
                try {
                    Files.delete(file);
                } finally {
                    job.room().add(file, 1);
                }
            }
        }
    }

    static void requireDraft(ServerJob job) {
        if (job.state() != ServerJob.State.DRAFT) {
            throw new Refusal(
                    HttpServletResponse.SC_CONFLICT, "The job was already submitted, so its files cannot change.");
        }
    }

    private static void requireRoom(ServerJob job, Path target, long bytes, long limit) {
        synchronized (job) {
            requireDraft(job);
            job.room().require(target, bytes, limit);
        }
    }

    /** Always as a download, so that nothing that a user wrote is ever a page of this server's. */
    static void send(ServerJob job, String name, HttpServletResponse response) throws IOException {
        Path file = job.inputs().permitted(Path.of(name));
        if (!Files.isRegularFile(file)) {
            throw new Refusal(HttpServletResponse.SC_NOT_FOUND, "The job has no file " + Spelling.quote(name) + ".");
        }
        send(file, response);
    }

    static void send(Path file, HttpServletResponse response) throws IOException {
        response.setContentType("application/octet-stream");
        response.setHeader("Content-Disposition", "attachment");
        Files.copy(file, response.getOutputStream());
    }

    static void sendZip(ServerJob job, HttpServletResponse response) throws IOException {
        response.setContentType("application/zip");
        response.setHeader("Content-Disposition", "attachment; filename=" + job.id + ".zip");
        try (ZipOutputStream zip = new ZipOutputStream(response.getOutputStream())) {
            // Digits hardly shrink any further, and the default level takes several times as long.
            zip.setLevel(Deflater.BEST_SPEED);
            for (Path file : job.files()) {
                zip.putNextEntry(new ZipEntry(job.id + "/" + file));
                Files.copy(job.directory().resolve(file), zip);
            }
        }
    }
}
