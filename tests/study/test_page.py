"""A study's index.html, alone in a folder, in headless Chromium."""

import shutil
from xml.etree import ElementTree

import numpy as np
import pytest
from program import SMALL, channels, run
from selenium import webdriver
from selenium.webdriver.common.by import By
from selenium.webdriver.support.ui import Select, WebDriverWait

NAME = "</script><b id=x>\"a' &lt; `b` @c \\n {d}_é"


@pytest.fixture(scope="module")
def study(tmp_path_factory):
    folder = tmp_path_factory.mktemp("study")
    run("render", *SMALL, "--spp", "2", "-o", "x.pfm", cwd=folder)
    options = ["--spp", "2,8", "--seeds", "2", "--methods", "path,l2", "--plot", "ssim"]
    run("study", *SMALL, *options, "--external", f"{NAME},2,1s,x.pfm", "-o", "s", cwd=folder)
    return folder / "s"


@pytest.fixture(scope="module")
def browser():
    driver_program = shutil.which("chromedriver")
    if not driver_program:
        pytest.skip("chromedriver is not installed")
    options = webdriver.ChromeOptions()
    for flag in ("--headless", "--no-sandbox", "--disable-dev-shm-usage", "--no-proxy-server"):
        options.add_argument(flag)
    options.add_argument("--host-resolver-rules=MAP * ~NOTFOUND")
    options.set_capability("goog:loggingPrefs", {"browser": "ALL"})
    with webdriver.Chrome(options, webdriver.ChromeService(driver_program)) as driver:
        yield driver


class Page:
    def __init__(self, driver):
        self.driver = driver

    def __getitem__(self, name):
        return self.driver.find_element(By.ID, name)

    def wait_for(self, name, text):
        WebDriverWait(self.driver, 60, 0.02).until(lambda _: text in self[name].text)

    def pixels(self):
        script = "return [...picture.getContext('2d').getImageData(0, 0, 24, 20).data]"
        return np.reshape(self.driver.execute_script(script), (20, 24, 4))[..., :3]


@pytest.fixture
def page(browser, study, tmp_path):
    shutil.copy(study / "index.html", tmp_path)
    browser.get((tmp_path / "index.html").as_uri())
    page = Page(browser)
    page.wait_for("shown", "A: path, 2 spp")
    yield page
    assert [entry for entry in browser.get_log("browser") if entry["level"] == "SEVERE"] == []


def displayed(path, stops=0):
    layers = channels(path)
    x = np.clip(np.stack([layers[name] for name in "RGB"], axis=-1) * 2**stops, 0, 1)
    return 255 * np.where(x < 0.0031308, 12.92 * x, 1.055 * x ** (1 / 2.4) - 0.055)


def test_the_figures_load_and_names_stay_text(page, study):
    widths = page.driver.execute_script("return [...document.images].map(i => i.naturalWidth)")
    assert len(widths) == len(list(study.glob("figures/*.svg"))) >= 5 and all(widths)
    assert not page.driver.find_elements(By.ID, "x")
    assert NAME in page.driver.find_element(By.TAG_NAME, "table").text
    assert Select(page["first"]).options[-1].text == f"{NAME}, 2 spp"
    words = "".join(ElementTree.parse(study / "figures/relmse-spp.svg").getroot().itertext())
    assert NAME in words and "reference noise" in words


def test_flip_and_exposure_show_the_right_pixels(page, study):
    assert np.abs(page.pixels() - displayed(study / "snapshots/seed-0/path-2spp.exr")).max() < 2
    page["flip"].click()
    page.wait_for("shown", "B: reference")
    page["exposure"].send_keys(webdriver.Keys.RIGHT * 4)
    page.wait_for("stops", "+2")
    assert np.abs(page.pixels() - displayed(study / "reference.exr", 2)).max() < 2
    page["stage"].send_keys("f", webdriver.Keys.DOWN)
    page.wait_for("shown", "A: path, 8 spp")


@pytest.mark.parametrize(("mode", "scale"), [("relmse", "logarithmic"), ("flip", "1")])
def test_error_maps_are_those_of_compare(page, study, tmp_path, mode, scale):
    io = pytest.importorskip("skimage.io")
    image = study / "snapshots/seed-0/path-2spp.exr"
    run("compare", image, study / "reference.exr", "--maps", tmp_path)
    Select(page["mode"]).select_by_value(mode)
    page.wait_for("scale", scale)
    assert np.abs(page.pixels() - io.imread(tmp_path / f"{mode}.png")).mean() < 1.5


def test_zoom(page):
    width = page["picture"].rect["width"]
    on_screen = "return picture.getBoundingClientRect().width"
    fitted = page.driver.execute_script(on_screen)
    page["zoom-in"].click()
    assert page.driver.execute_script(on_screen) == 2 * fitted
    page["fit"].click()
    assert page["picture"].rect["width"] == width
