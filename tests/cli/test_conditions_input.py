"""How --at, profiles and noise are read."""
from support import ROOT, ReplayTest, cluster

SHAPES = (
    "cluster:limiter-bw=10GBps,backbone-bw=20GBps,cores=2",
    "fat-tree:down=4x2,up=1x2,links=1x2,limiter-bw=10GBps,switch-lat=100ns",
    "torus:dims=2x4,limiter-bw=10GBps",
    "dragonfly:groups=2,chassis=2,routers=2,nodes=1,links=2x3x1,limiter-bw=10GBps,global-lat=5us",
    "dragonfly+:limiter-bw=10GBps,global-bw=1GBps",
    "hyperx:dims=2x2,nodes=2,links=2x1,limiter-bw=10GBps",
    "rail:nics=2,cores=2,limiter-bw=10GBps",
    "ideal:",
    "two-sites",
    ROOT / "examples/topology.conf",
)
ONE_MESSAGE = "shift:ranks=2,bytes=8"


class Changes(ReplayTest):
    def pair(self, host="", link=""):
        return "--platform=" + self.platform(
            f"""<zone id="z" routing="Full"><host id="a" speed="1Gf" {host}/><host id="b" speed="1Gf"/>
            <link id="l" bandwidth="1GBps" latency="1us" {link}/>
            <route src="a" dst="b"><link_ctn id="l"/></route></zone>"""
        )

    def test_a_change_at_the_start_is_a_set(self):
        limited = cluster(8, limiter_link="10GBps")
        beside = '<zone id="other" routing="Full"><host id="x" speed="1Gf"/></zone>'
        zoned = self.platform(f'<zone id="z" routing="Full">{limited}{beside}</zone>')
        for platform in (*SHAPES, zoned):
            for changes in ("latency=3us", "bandwidth=2GBps", "speed=2Gf"), ("latency=x3", "bandwidth=x0.5"):
                with self.subTest(platform=platform, changes=changes):
                    run = ("transpose:ranks=8,bytes=10kB,compute=1e4flop", "--platform", platform)
                    expected = self.time(*run, *(f"--set={change}" for change in changes))
                    self.assert_close(self.time(*run, *(f"--at=0:{change}" for change in changes)), expected)

    def test_a_limiter_gets_no_latency(self):
        changes = ("--at=0:bandwidth=1e18Bps", "--at=0:latency=5us")
        self.assert_close(self.time(ONE_MESSAGE, "--platform=cluster:limiter-bw=10GBps", *changes), 2 * 5e-6)

    def test_a_figure_that_follows_a_profile_cannot_change(self):
        self.write("profile", "0 1\n")
        changes = {"bandwidth": "bandwidth=x0.5", "latency": "latency:l=2us", "state": "remove=l"}
        for figure, change in changes.items():
            platform = self.pair(link=f'{figure}_file="profile"')
            self.assert_fails(2, f"link 'l', whose {figure} follows", ONE_MESSAGE, platform, f"--at=1:{change}")
        self.assert_fails(2, "whose state follows", ONE_MESSAGE, platform, "--at=1:restore=l")
        self.result(ONE_MESSAGE, platform, "--at=1:bandwidth=x0.5")

    def test_restoring_what_is_there_is_noted(self):
        run = ("shift:ranks=8,bytes=1MB", "--platform=fat-tree:down=4x2,up=1x2", "--at=2us:restore=spine0")
        self.assert_noted("restore=spine0 at 2 us changes nothing: none of its links is removed", *run)
        for removal in "--at=1us:remove=spine0", "--set=remove=spine0":
            self.assertNotIn("changes nothing", str(self.result(*run, removal)["notes"]))

    def test_they_take_sets_of_hosts(self):
        trace = self.own_trace("compute 1s", "compute 1s", "compute 1.5s")
        for hosts in "n[0-1]", "n0-n1", "0-1", "n1+n0":
            self.assert_close(self.time(trace, f"--at=0.5:speed:{hosts}=x0.25"), 0.5 + 0.5 * 4)
        self.assert_fails(2, "has no host 'n3'", trace, "--at=0:speed:n[2-3]=x2")

    def test_a_written_platform_finds_its_profiles(self):
        self.write("profile", "0 0.5\n")
        self.rehearse("platform", self.pair(host='speed_file="profile"').partition("=")[2], "-o", "out.xml")
        self.assert_close(self.time(self.own_trace("compute 1e9flop"), "--platform=out.xml"), 2)

    def test_a_percentage_in_a_profile_is_noted(self):
        run = (self.own_trace("compute 1e9flop"), self.pair(host='speed_file="profile"'))
        for text in "0 50%\n", "0 50 %\n":
            self.write("profile", text)
            self.assert_noted("profile:1: a profile has no percentages.*counts as '0 50'", *run)
        self.write("profile", "% Half the speed\n%\n0 0.5 % from the start\n")
        self.assertNotIn("percent", str(self.result(*run)["notes"]))
        self.assert_close(self.time(*run), 2)


class Noise(ReplayTest):
    def test_nothing_may_be_given_twice(self):
        self.assert_fails(2, "Every is given twice", ONE_MESSAGE, "--noise=every=1ms,length=1us,Every=2ms")
        file = self.write("noise", "period 1ms\n0 1us\nperiod 2ms\n")
        self.assert_fails(2, "noise:3: the period is given twice", ONE_MESSAGE, "--noise", file)

    def test_a_name_that_two_hosts_could_have_is_refused(self):
        hosts = '<zone id="z" routing="Full"><host id="ab" speed="1Gf"/><host id="AB" speed="1Gf"/></zone>'
        run = (self.own_trace("compute 1s"), "--platform", self.platform(hosts))
        self.assert_fails(2, "has no host 'Ab'", *run, "--noise=every=1ms,length=1us,hosts=Ab")
        self.result(*run, "--noise=every=1ms,length=1us,hosts=AB")
