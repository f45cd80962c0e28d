---
header:
  profile-version: 1
  binary-name:     binary
  binary-build-id: 2d7be80bf963fd3cd11e5f0451f87c6ef3f6edba
  profile-flags:   [ lbr ]
  profile-origin:  branch profile reader
  profile-events:  ''
  dfs-order:       false
  hash-func:       xxh3
functions:
  - name:            _start
    fid:             1
    hash:            0x59C9B49D6CEDF039
    exec:            1
    extern:          1
    nblocks:         1
    blocks:
      - bid:             0
        insns:           12
        hash:            0xF5ADFF400000
        exec:            1
        calls:           [ { off: 0x1B, fid: 0, cnt: 1 } ]
  - name:            'deregister_tm_clones/1'
    fid:             2
    hash:            0xA38C9A5C6DE7DC09
    exec:            1
    nblocks:         6
    blocks:
      - bid:             0
        insns:           4
        hash:            0xB50017605B920000
        exec:            1
        succ:            [ { bid: 4, cnt: 0 }, { bid: 1, cnt: 0 } ]
  - name:            'register_tm_clones/1'
    fid:             3
    hash:            0xE36FC930E507810A
    exec:            1
    nblocks:         6
    blocks:
      - bid:             0
        insns:           9
        hash:            0xB5003C9CBD4B0000
        exec:            1
        succ:            [ { bid: 4, cnt: 0 }, { bid: 1, cnt: 0 } ]
  - name:            '__do_global_dtors_aux/1'
    fid:             4
    hash:            0x76AE349C9F8265AC
    exec:            1
    extern:          1
    nblocks:         7
    blocks:
      - bid:             0
        insns:           3
        hash:            0x9100F1EBB7B80000
        exec:            1
        succ:            [ { bid: 5, cnt: 0 }, { bid: 1, cnt: 1 } ]
      - bid:             1
        insns:           4
        hash:            0xBE822F403A19000D
        succ:            [ { bid: 3, cnt: 0 }, { bid: 2, cnt: 1 } ]
      - bid:             2
        insns:           2
        hash:            0xFA5C65FDF2CA001B
        calls:           [ { off: 0x7, fid: 21, cnt: 1 } ]
        succ:            [ { bid: 3, cnt: 1 } ]
      - bid:             3
        insns:           4
        hash:            0x204C3234690027
        calls:           [ { off: 0x0, fid: 2, cnt: 1 } ]
  - name:            'frame_dummy/1'
    fid:             5
    hash:            0x1E6F033946760F9E
    exec:            1
    extern:          1
    nblocks:         2
    blocks:
      - bid:             0
        insns:           2
        hash:            0x10789E320000
        exec:            1
        calls:           [ { off: 0x4, fid: 3, cnt: 1 } ]
  - name:            _ZN7service8dispatchEPKNS_5RouteEiRKN4http7RequestE
    fid:             6
    hash:            0xB438E4143CFFD32
    exec:            39960
    nblocks:         11
    blocks:
      - bid:             0
        insns:           9
        hash:            0x8E009419BC9F0000
        exec:            39960
        succ:            [ { bid: 10, cnt: 0 }, { bid: 1, cnt: 39960 } ]
      - bid:             1
        insns:           6
        hash:            0x75891B741A420013
        succ:            [ { bid: 5, cnt: 39960 } ]
      - bid:             3
        insns:           1
        hash:            0x81B24C5E7CDE0030
        succ:            [ { bid: 4, cnt: 40017 } ]
      - bid:             4
        insns:           3
        hash:            0xF046E5E67FF70033
        succ:            [ { bid: 8, cnt: 39960 }, { bid: 5, cnt: 119880 } ]
      - bid:             5
        insns:           10
        hash:            0x614444E827DF003D
        calls:           [ { off: 0xA, fid: 22, cnt: 159840 }, { off: 0x18, fid: 23, cnt: 159840 } ]
        succ:            [ { bid: 4, cnt: 119823 }, { bid: 6, cnt: 40017 } ]
      - bid:             6
        insns:           2
        hash:            0xAF75AD551741005E
        succ:            [ { bid: 3, cnt: 36331 }, { bid: 7, cnt: 3686 } ]
      - bid:             7
        insns:           6
        hash:            0x747392B2A6400063
        calls:           [ { off: 0x6, fid: 7, cnt: 3686 } ]
        succ:            [ { bid: 3, cnt: 3686 }, { bid: 4, cnt: 0 } ]
      - bid:             8
        insns:           2
        hash:            0x4C81AD5517410074
        succ:            [ { bid: 10, cnt: 3629 }, { bid: 9, cnt: 36331 } ]
      - bid:             9
        insns:           12
        hash:            0x734EB838360079
        calls:           [ { off: 0x1B, fid: 10, cnt: 21859 }, { off: 0x1B, fid: 15, cnt: 3521 }, { off: 0x1B, fid: 12, cnt: 10951 } ]
      - bid:             10
        insns:           9
        hash:            0x61E29060480096
  - name:            _ZNK7service5RouteltERKS0_
    fid:             7
    hash:            0xB5370B4AF94FFE78
    exec:            3686
    nblocks:         1
    blocks:
      - bid:             0
        insns:           15
        hash:            0x7C0836260000
        exec:            3686
        calls:           [ { off: 0xA, fid: 22, cnt: 3686 }, { off: 0x15, fid: 22, cnt: 3686 } ]
  - name:            main
    fid:             8
    hash:            0x82099C66B6B33BD1
    exec:            1
    extern:          1
    nblocks:         11
    blocks:
      - bid:             0
        insns:           33
        hash:            0xEC0028404B230000
        exec:            1
        succ:            [ { bid: 2, cnt: 1 }, { bid: 1, cnt: 0 } ]
      - bid:             2
        insns:           5
        hash:            0x2B3764CFDD8F00D2
        succ:            [ { bid: 3, cnt: 1 } ]
      - bid:             3
        insns:           15
        hash:            0xC091507E968700F0
        succ:            [ { bid: 5, cnt: 40 }, { bid: 4, cnt: 39960 } ]
      - bid:             4
        insns:           11
        hash:            0xCD2B7B9A605A012B
        succ:            [ { bid: 5, cnt: 39960 } ]
      - bid:             5
        insns:           18
        hash:            0x22EC1ADC31580153
        calls:           [ { off: 0x20, fid: 25, cnt: 40000 }, { off: 0x37, fid: 9, cnt: 40000 }, { off: 0x49, fid: 6, cnt: 39960 } ]
        succ:            [ { bid: 6, cnt: 39960 } ]
      - bid:             6
        insns:           7
        hash:            0xBD6DEBE3766401A4
        succ:            [ { bid: 3, cnt: 39999 }, { bid: 9, cnt: 1 } ]
      - bid:             7
        insns:           3
        hash:            0xDF002122419501BB
        succ:            [ { bid: 10, cnt: 0 }, { bid: 8, cnt: 40 } ]
      - bid:             8
        insns:           6
        hash:            0x228CA48615A001C3
        calls:           [ { off: 0x0, fid: 26, cnt: 40 }, { off: 0x10, fid: 27, cnt: 40 } ]
        succ:            [ { bid: 6, cnt: 40 } ]
      - bid:             9
        insns:           13
        hash:            0x6DD523801E01DA
        calls:           [ { off: 0xC, fid: 28, cnt: 1 } ]
  - name:            _ZN4http6Parser5parseEv
    fid:             9
    hash:            0xCD4BD497968C94AF
    exec:            40000
    nblocks:         7
    blocks:
      - bid:             0
        insns:           14
        hash:            0x7400A417E1800000
        exec:            40000
        calls:           [ { off: 0xD, fid: 16, cnt: 39960 } ]
        succ:            [ { bid: 1, cnt: 39960 } ]
      - bid:             1
        insns:           3
        hash:            0x18D39EDC12230030
        succ:            [ { bid: 4, cnt: 0 }, { bid: 2, cnt: 348990 } ]
      - bid:             2
        insns:           2
        hash:            0x517404008B7E0038
        succ:            [ { bid: 4, cnt: 39960 }, { bid: 3, cnt: 309030 } ]
      - bid:             3
        insns:           4
        hash:            0x7497496CE6B2003D
        succ:            [ { bid: 1, cnt: 309030 } ]
      - bid:             4
        insns:           3
        hash:            0xC41914EC80E10048
        succ:            [ { bid: 6, cnt: 0 }, { bid: 5, cnt: 39960 } ]
      - bid:             5
        insns:           4
        hash:            0xAE49906502C80050
        calls:           [ { off: 0x7, fid: 17, cnt: 39960 } ]
        succ:            [ { bid: 6, cnt: 39960 } ]
      - bid:             6
        insns:           5
        hash:            0xC4CF38AB99005F
  - name:            _ZN7service11UserHandler6handleERKN4http7RequestE
    fid:             10
    hash:            0x49BDD4183951B0B0
    exec:            21859
    nblocks:         3
    blocks:
      - bid:             0
        insns:           3
        hash:            0x6E008515E73D0000
        exec:            21859
        succ:            [ { bid: 2, cnt: 3638 }, { bid: 1, cnt: 18221 } ]
      - bid:             1
        insns:           17
        hash:            0x8BB85528E204000A
        calls:           [ { off: 0x25, fid: 11, cnt: 18221 } ]
        succ:            [ { bid: 2, cnt: 18221 } ]
      - bid:             2
        insns:           1
        hash:            0x3516F5F3AF0047
  - name:            _ZN5store11RecentCacheIiLi16EE5touchEi
    fid:             11
    hash:            0xC2F4FD2ECF41B9C2
    exec:            18221
    nblocks:         21
    blocks:
      - bid:             0
        insns:           3
        hash:            0xFC004DD1AEAA0000
        exec:            18221
        succ:            [ { bid: 5, cnt: 1 }, { bid: 1, cnt: 18220 } ]
      - bid:             1
        insns:           3
        hash:            0x97AF9200BCCD0009
        succ:            [ { bid: 2, cnt: 18220 } ]
      - bid:             2
        insns:           2
        hash:            0xA39ADD438B7E0010
        succ:            [ { bid: 7, cnt: 12160 }, { bid: 3, cnt: 187579 } ]
      - bid:             3
        insns:           4
        hash:            0x7997E5449AB10015
        succ:            [ { bid: 2, cnt: 181519 }, { bid: 4, cnt: 6060 } ]
      - bid:             4
        insns:           2
        hash:            0x9DA2E0328B7E0021
        succ:            [ { bid: 6, cnt: 6045 }, { bid: 5, cnt: 15 } ]
      - bid:             5
        insns:           2
        hash:            0x7B54C57C63020026
        succ:            [ { bid: 6, cnt: 16 } ]
      - bid:             6
        insns:           4
        hash:            0xC0AF8945BB002B
      - bid:             7
        insns:           2
        hash:            0x22975C4217410034
        succ:            [ { bid: 20, cnt: 799 }, { bid: 8, cnt: 11361 } ]
      - bid:             8
        insns:           2
        hash:            0x8E73A806375F003D
        succ:            [ { bid: 10, cnt: 6003 }, { bid: 9, cnt: 5358 } ]
      - bid:             9
        insns:           2
        hash:            0x8053A9307CDE0043
        succ:            [ { bid: 13, cnt: 5358 } ]
      - bid:             10
        insns:           7
        hash:            0x455320FF18FE0048
        succ:            [ { bid: 11, cnt: 6003 } ]
      - bid:             11
        insns:           7
        hash:            0x9D2FF9BE34740070
        succ:            [ { bid: 11, cnt: 0 }, { bid: 12, cnt: 6003 } ]
      - bid:             12
        insns:           2
        hash:            0xEB453255375F0089
        succ:            [ { bid: 20, cnt: 767 }, { bid: 13, cnt: 5236 } ]
      - bid:             13
        insns:           4
        hash:            0xF480DD31DC36008E
        succ:            [ { bid: 20, cnt: 1531 }, { bid: 14, cnt: 9063 } ]
      - bid:             14
        insns:           3
        hash:            0xEB808A3F8295009B
        succ:            [ { bid: 20, cnt: 1512 }, { bid: 15, cnt: 7551 } ]
      - bid:             15
        insns:           4
        hash:            0xF42BA07BDC3600A5
        succ:            [ { bid: 20, cnt: 1445 }, { bid: 16, cnt: 6106 } ]
      - bid:             16
        insns:           3
        hash:            0xEB801CBD829500B3
        succ:            [ { bid: 20, cnt: 1481 }, { bid: 17, cnt: 4625 } ]
      - bid:             17
        insns:           4
        hash:            0xEB2BABD7DC3600BD
        succ:            [ { bid: 20, cnt: 1448 }, { bid: 18, cnt: 3177 } ]
      - bid:             18
        insns:           4
        hash:            0x218040D1DC3600CB
        succ:            [ { bid: 20, cnt: 1578 }, { bid: 19, cnt: 1599 } ]
      - bid:             19
        insns:           2
        hash:            0xD804E4C5FC000D9
        succ:            [ { bid: 20, cnt: 1599 } ]
      - bid:             20
        insns:           3
        hash:            0x1576DDB23B00E1
  - name:            _ZN7service13SearchHandler6handleERKN4http7RequestE
    fid:             12
    hash:            0xF50A25B281B58BFF
    exec:            10951
    nblocks:         1
    blocks:
      - bid:             0
        insns:           12
        hash:            0x74A46C480000
        exec:            10951
        calls:           [ { off: 0x5, fid: 14, cnt: 10951 }, { off: 0x10, fid: 13, cnt: 10951 } ]
  - name:            _ZN5store11RecentCacheIlLi8EE5touchEl
    fid:             13
    hash:            0xD13381C6789D4A8B
    exec:            10951
    nblocks:         17
    blocks:
      - bid:             0
        insns:           3
        hash:            0xFC006E2AAEAA0000
        exec:            10951
        succ:            [ { bid: 5, cnt: 1 }, { bid: 1, cnt: 10950 } ]
      - bid:             1
        insns:           3
        hash:            0x53AF0B0FBCCD0009
        succ:            [ { bid: 2, cnt: 10950 } ]
      - bid:             2
        insns:           2
        hash:            0xA39A0317375F0010
        succ:            [ { bid: 7, cnt: 5805 }, { bid: 3, cnt: 61687 } ]
      - bid:             3
        insns:           4
        hash:            0x42532D059AB10016
        succ:            [ { bid: 2, cnt: 56542 }, { bid: 4, cnt: 5145 } ]
      - bid:             4
        insns:           2
        hash:            0xE9A2932D8B7E0022
        succ:            [ { bid: 6, cnt: 5138 }, { bid: 5, cnt: 7 } ]
      - bid:             5
        insns:           2
        hash:            0x3546E0663020027
        succ:            [ { bid: 6, cnt: 8 } ]
      - bid:             6
        insns:           4
        hash:            0xC06F747DC7002C
      - bid:             7
        insns:           2
        hash:            0x4153F26D17410037
        succ:            [ { bid: 16, cnt: 697 }, { bid: 8, cnt: 5108 } ]
      - bid:             8
        insns:           2
        hash:            0x8E73BC05375F003C
        succ:            [ { bid: 10, cnt: 2961 }, { bid: 9, cnt: 2147 } ]
      - bid:             9
        insns:           2
        hash:            0x8A53A7DC7CDE0042
        succ:            [ { bid: 13, cnt: 2147 } ]
      - bid:             10
        insns:           6
        hash:            0x455352BD18FE0047
        succ:            [ { bid: 11, cnt: 2961 } ]
      - bid:             11
        insns:           7
        hash:            0x9D2F841634740060
        succ:            [ { bid: 11, cnt: 0 }, { bid: 12, cnt: 2961 } ]
      - bid:             12
        insns:           2
        hash:            0x4E45AC9E375F0079
        succ:            [ { bid: 16, cnt: 767 }, { bid: 13, cnt: 2194 } ]
      - bid:             13
        insns:           4
        hash:            0x4E80C0BA7935007E
        succ:            [ { bid: 16, cnt: 1429 }, { bid: 14, cnt: 2912 } ]
      - bid:             14
        insns:           4
        hash:            0x588AB3B27935008D
        succ:            [ { bid: 16, cnt: 1454 }, { bid: 15, cnt: 1458 } ]
      - bid:             15
        insns:           2
        hash:            0xD88AAEE57CDE009D
        succ:            [ { bid: 16, cnt: 1458 } ]
      - bid:             16
        insns:           3
        hash:            0xE6E2F1B1DB00A7
  - name:            _ZNK7service13SearchHandler5scoreERKN4http7RequestE
    fid:             14
    hash:            0xEFD09281CA306EB9
    exec:            10951
    nblocks:         9
    blocks:
      - bid:             0
        insns:           12
        hash:            0x5D00BF5631550000
        exec:            10951
        succ:            [ { bid: 8, cnt: 0 }, { bid: 1, cnt: 10951 } ]
      - bid:             1
        insns:           5
        hash:            0x52DA9A3D9E7F002C
        succ:            [ { bid: 3, cnt: 10951 }, { bid: 2, cnt: 0 } ]
      - bid:             3
        insns:           3
        hash:            0x13BF7999F6C8003E
        succ:            [ { bid: 4, cnt: 10951 } ]
      - bid:             4
        insns:           23
        hash:            0xFE7C2FF15A180050
        succ:            [ { bid: 4, cnt: 14636 }, { bid: 5, cnt: 10951 } ]
      - bid:             5
        insns:           2
        hash:            0x801354ED174100B0
        succ:            [ { bid: 8, cnt: 0 }, { bid: 6, cnt: 10951 } ]
      - bid:             6
        insns:           3
        hash:            0x37EEFB75382200B5
        succ:            [ { bid: 7, cnt: 10951 } ]
      - bid:             7
        insns:           8
        hash:            0xC8E2FA6C359400C0
        succ:            [ { bid: 7, cnt: 10898 }, { bid: 8, cnt: 10951 } ]
      - bid:             8
        insns:           1
        hash:            0xBF16F5F3AF00DD
  - name:            _ZN7service13HealthHandler6handleERKN4http7RequestE
    fid:             15
    hash:            0xC815D7664F2BBCE6
    exec:            3521
    nblocks:         1
    blocks:
      - bid:             0
        insns:           5
        hash:            0xB9FDE5730000
        exec:            3521
  - name:            _ZN4http6Parser11read_methodEv
    fid:             16
    hash:            0x6C34DF78781613C3
    exec:            40000
    extern:          40
    nblocks:         5
    blocks:
      - bid:             0
        insns:           8
        hash:            0xDD0099E871F80000
        exec:            40000
        calls:           [ { off: 0xB, fid: 18, cnt: 40000 } ]
        succ:            [ { bid: 3, cnt: 32759 }, { bid: 1, cnt: 7241 } ]
      - bid:             1
        insns:           7
        hash:            0xDD04AB91BE5E0018
        calls:           [ { off: 0xA, fid: 18, cnt: 7241 } ]
        succ:            [ { bid: 3, cnt: 3563 }, { bid: 2, cnt: 3678 } ]
      - bid:             2
        insns:           7
        hash:            0x505D9659BE5E0032
        calls:           [ { off: 0xA, fid: 18, cnt: 3678 } ]
        succ:            [ { bid: 4, cnt: 40 }, { bid: 3, cnt: 3638 } ]
      - bid:             3
        insns:           2
        hash:            0x7E9DBDE72D004C
      - bid:             4
        insns:           9
        hash:            0x5D42E7337A004E
        calls:           [ { off: 0x5, fid: 30, cnt: 40 }, { off: 0x1D, fid: 31, cnt: 40 } ]
  - name:            _ZN4http6Parser11read_numberEv
    fid:             17
    hash:            0x42A01BD360D0824E
    exec:            39960
    nblocks:         4
    blocks:
      - bid:             0
        insns:           6
        hash:            0xD100CAA9FF320000
        exec:            39960
        succ:            [ { bid: 3, cnt: 0 }, { bid: 1, cnt: 39960 } ]
      - bid:             1
        insns:           3
        hash:            0x3CF90ED826770012
        succ:            [ { bid: 2, cnt: 39960 } ]
      - bid:             2
        insns:           10
        hash:            0x2BC824CCBC470020
        succ:            [ { bid: 2, cnt: 109005 }, { bid: 3, cnt: 39960 } ]
      - bid:             3
        insns:           1
        hash:            0x8716F5F3AF003F
  - name:            _ZN4http6Parser6acceptEPKc
    fid:             18
    hash:            0x96A94616BD75582C
    exec:            50919
    nblocks:         6
    blocks:
      - bid:             0
        insns:           4
        hash:            0x4B007A7E06D80000
        exec:            50919
        succ:            [ { bid: 4, cnt: 0 }, { bid: 1, cnt: 50919 } ]
      - bid:             1
        insns:           2
        hash:            0x5A5A9B26E731000B
        succ:            [ { bid: 2, cnt: 50919 } ]
      - bid:             2
        insns:           2
        hash:            0xA811564A3EE70010
        succ:            [ { bid: 5, cnt: 10959 }, { bid: 3, cnt: 174317 } ]
      - bid:             3
        insns:           5
        hash:            0x575A0CE0C0600014
        succ:            [ { bid: 2, cnt: 134357 }, { bid: 4, cnt: 39960 } ]
      - bid:             4
        insns:           3
        hash:            0xB1AFFBB1DB0021
      - bid:             5
        insns:           2
        hash:            0x5AAF19A0620028
  - name:            '_init/1'
    fid:             19
    hash:            0xA4597C63995DE6B7
    exec:            1
    extern:          1
    nblocks:         3
    blocks:
      - bid:             0
        insns:           4
        hash:            0xFB003AE749530000
        exec:            1
        succ:            [ { bid: 2, cnt: 1 }, { bid: 1, cnt: 0 } ]
      - bid:             2
        insns:           2
        hash:            0x27E309B7820012
  - name:            '_fini/1'
    fid:             20
    hash:            0x102897F13B3D1D18
    exec:            1
    extern:          1
    nblocks:         1
    blocks:
      - bid:             0
        insns:           3
        hash:            0x9E4A4B800000
        exec:            1
...
