<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE platform SYSTEM "https://simgrid.org/simgrid.dtd">
<!--
ARCHER2, an HPE Cray EX. A node has two AMD EPYC 7742 of 64 cores, and two Slingshot ports of 100 Gb/s.
Source: point-to-point measurements by EPCC (github.com/hpc-uk/archer-benchmarks, f644ea4b, GPL-3.0), with Cray
MPICH 8.0.15. The speed, the caches and the memory's bandwidth are the processor's nominal figures.
Measured error: 20% at the median and 75% at the 90th percentile, over 120 timings of collectives on up to 8 nodes,
under the rules 'mpich'.
All hosts are on one switch here, where the real network has several.

From 'rehearse calibrate', for cluster:hosts=5860,speed=36Gf,cores=128,sockets=2,numa=8,cache=512MiB,mem-bw=409.6GBps,bw=25GBps
The speed of the cores was not measured.
Levels
  cache          24 sizes, replayed within 2.1% on average and 10.6% at most (IMB PingPong)
  numa           24 sizes, replayed within 3.0% on average and 10.8% at most (IMB PingPong)
  socket         24 sizes, replayed within 2.5% on average and 11.3% at most (IMB PingPong)
  node           24 sizes, replayed within 3.0% on average and 13.0% at most (IMB PingPong)
  network        24 sizes, replayed within 0.6% on average and 2.2% at most (IMB PingPong)
Given
  cores          128
  sockets        2
  numa           8
  cache          512MiB
  mem-bw         409.6GBps
  bw             25GBps
  hosts          5860
Measured
  copy-bw        21.74GBps    the largest message between the nearest cores
  eager          8192         where the times within a node step
  curve-cache    0.31us...    the time one way
  curve-numa     0.6us...     the time one way
  curve-socket   0.55us...    the time one way
  curve-node     0.86us...    the time one way
  lat            1.15us       each link's share of a small message, less the overheads
  curve-network  0.3408us...  the time one way, beyond that of the links
Defaults
  caches         32           a chiplet's each, since neighbours are faster than the next level
  reduce         41.88GBps    as fast as the best message between the nearest cores
  die-bw         39.43GBps    as fast as the best message across sockets
  cache-bw       1024GBps     usual for so many cores
  source-bw      32.61GBps    usual for that copy-bw
  msg-rate       16000000     usual; osu_mbw_mr on all cores would measure it
  overhead       0.15us       usual; osu_bw would measure it
  eager-network  16384        usual on a network; no step shows it
 -->
<platform version="4.1">
  <config>
    <prop id="smpi/bw-factor" value="0:1"/>
    <prop id="smpi/lat-factor" value="0:1"/>
    <prop id="network/TCP-gamma" value="0"/>
    <prop id="network/crosstraffic" value="no"/>
    <prop id="smpi/test" value="1e-07"/>
    <prop id="smpi/iprobe" value="1e-07"/>
  </config>
  <zone id="world" routing="Full">
    <prop id="rehearse/sockets" value="2"/>
    <prop id="rehearse/numa" value="8"/>
    <prop id="rehearse/caches" value="32"/>
    <prop id="rehearse/cache" value="512MiB"/>
    <prop id="rehearse/mem-bw" value="409.6GBps"/>
    <prop id="rehearse/copy-bw" value="21.74GBps"/>
    <prop id="rehearse/cache-bw" value="1024GBps"/>
    <prop id="rehearse/source-bw" value="32.61GBps"/>
    <prop id="rehearse/die-bw" value="39.43GBps"/>
    <prop id="rehearse/overhead" value="0.15us"/>
    <prop id="rehearse/eager" value="8192"/>
    <prop id="rehearse/reduce" value="41.88GBps"/>
    <prop id="rehearse/msg-rate" value="16000000"/>
    <prop id="rehearse/eager-network" value="16384"/>
    <prop id="rehearse/curve-cache" value="0:0.31us;2:0.31us;4:0.3217us;128:0.3217us;256:0.335us;512:0.335us;1024:0.35us;4096:0.49us;8192:0.65us;16384:0.95us;32768:1.32us;65536:1.97us;131072:3.13us;262144:7.05us;524288:14.38us;1048576:25.98us;2097152:52.6us;4194304:192.9us;16777216:667.9us"/>
    <prop id="rehearse/curve-numa" value="0:0.6us;1:0.678us;512:0.678us;1024:0.72us;2048:0.85us;4096:1.39us;8191:2.251us;8192:1.37us;16384:1.86us;32768:2.39us;65536:2.59us;131072:3.96us;262144:8.08us;524288:15.99us;1048576:27.92us;2097152:53.11us;4194304:106.2us;16777216:416.7us"/>
    <prop id="rehearse/curve-socket" value="0:0.55us;1:0.712us;512:0.712us;1024:0.75us;2048:0.89us;4096:1.46us;8191:2.373us;8192:1.41us;16384:1.91us;32768:2.48us;65536:2.72us;131072:4.06us;262144:8.12us;524288:15.46us;2097152:52.25us;4194304:108.2us;16777216:423.6us"/>
    <prop id="rehearse/curve-node" value="0:0.86us;1:1.174us;512:1.18us;1024:1.21us;2048:1.48us;4096:2.54us;8191:4.237us;8192:2.29us;16384:3.1us;32768:3.625us;65536:3.625us;131072:5.05us;262144:9.33us;524288:16.96us;1048576:27.98us;2097152:53.19us;4194304:108.4us;16777216:425.2us"/>
    <prop id="rehearse/curve-network" value="0:0.3408us;32:0.3395us;64:0.4668us;128:0.4642us;256:1.079us;512:1.119us;1024:1.608us;2048:1.807us;4096:2.566us;8192:3.282us;16383:5.204us;16384:0.604us;32768:1.999us;262144:17.12us;524288:40.81us;1048576:57.3us;2097152:100.6us;4194304:193.4us;16777216:732.4us"/>
    <cluster id="cluster" prefix="n" suffix="" radical="0-5859" core="128" speed="36000000000f" bw="25000000000Bps" lat="1.1499999999999998e-06s" loopback_bw="10000000000Bps" loopback_lat="0s"/>
  </zone>
</platform>
