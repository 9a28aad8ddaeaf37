package org.varve.acceptance;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import org.openqa.selenium.By;
import org.openqa.selenium.OutputType;
import org.openqa.selenium.WebElement;
import org.openqa.selenium.chrome.ChromeDriver;
import org.openqa.selenium.chrome.ChromeDriverService;
import org.openqa.selenium.chrome.ChromeOptions;
import org.openqa.selenium.interactions.Actions;
import org.varve.runs.Folders;
import org.varve.runs.SafeFiles;
import org.varve.testkit.Prerequisites;

/** Debian's Chromium, headless and kept off the network. */
final class Browser implements AutoCloseable {
    private final ChromeDriver driver;
    private final Path downloads;

    Browser(Path folder) throws IOException {
        downloads = Files.createDirectories(folder.resolve("downloads"));
        ChromeOptions options = new ChromeOptions()
                .setBinary("/usr/bin/" + Prerequisites.program("chromium"))
                .addArguments(
                        "--headless",
                        "--no-sandbox",
                        "--disable-gpu",
                        "--disable-dev-shm-usage",
                        "--disable-quic",
                        "--no-first-run",
                        "--disable-background-networking",
                        "--disable-component-update",
                        "--disable-sync",
                        "--no-proxy-server",
                        "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
                        "--window-size=1200,1000",
                        "--user-data-dir=" + folder.resolve("profile"));
        options.setExperimentalOption("prefs", Map.of("download.default_directory", downloads.toString()));
        driver = new ChromeDriver(
                new ChromeDriverService.Builder()
                        .usingDriverExecutable(new File("/usr/bin/" + Prerequisites.program("chromedriver")))
                        .build(),
                options);
    }

    /** Lays pages out for a screen of this width, as a phone does if it is narrow. */
    void screen(int width) {
        driver.executeCdpCommand(
                "Emulation.setDeviceMetricsOverride",
                Map.of(
                        "width",
                        width,
                        "height",
                        width < 600 ? 1900 : 1300,
                        "deviceScaleFactor",
                        1,
                        "mobile",
                        width < 600));
    }

    void doubleClick(String selector) {
        script("arguments[0].scrollIntoView({block: 'center'})", find(selector));
        new Actions(driver).doubleClick(find(selector)).perform();
    }

    /** Looks into the tab that a link has opened, and closes it. */
    void inNewTab(Callable<?> look) throws Exception {
        String first = driver.getWindowHandle();
        Varve.await(() -> driver.getWindowHandles().size() > 1);
        driver.switchTo()
                .window(driver.getWindowHandles().stream()
                        .filter(handle -> !handle.equals(first))
                        .findFirst()
                        .orElseThrow());
        look.call();
        driver.close();
        driver.switchTo().window(first);
    }

    void confirm() {
        driver.switchTo().alert().accept();
    }

    void open(String url) {
        driver.get(url);
    }

    WebElement find(String selector) {
        return driver.findElement(By.cssSelector(selector));
    }

    Object script(String source, Object... arguments) {
        return driver.executeScript(source, arguments);
    }

    /** The first match's text, or nothing. It is read in one step, since a page may redraw itself. */
    String text(String selector) {
        return String.valueOf(script("return document.querySelector(arguments[0])?.innerText ?? ''", selector));
    }

    int count(String selector) {
        return driver.findElements(By.cssSelector(selector)).size();
    }

    List<Path> downloads() {
        return Folders.files(downloads).stream().map(downloads::resolve).toList();
    }

    /** Leaves a picture under target/, to look at. */
    void screenshot(String name) {
        SafeFiles.replace(
                Prerequisites.root().resolve("itests/acceptance/target/" + name + ".png"),
                driver.getScreenshotAs(OutputType.BYTES));
    }

    @Override
    public void close() {
        driver.quit();
    }
}
