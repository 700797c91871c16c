"""Common given names in many languages, with the encodings that spreadsheets save them in."""

LISTS = [
    ("cp1252 mac_roman cp850", "Zoë, Chloé, François, Léa, Jürgen, Søren, José, Inês"),
    ("cp1250 iso8859_2", "Łukasz, Małgorzata, Paweł, Michał, Żaneta, Stanisław, Elżbieta, Józef"),
    ("cp1250", "Jiří, Tomáš, Kateřina, Zdeněk, Eliška, Ondřej, Šárka, Matěj"),
    ("cp1251 koi8_r cp866", "Дмитрий, Анна, Сергей, Ольга, Наталья, Иван, Михаил, Елена"),
    ("cp1253", "Γιώργος, Μαρία, Νίκος, Ελένη, Δημήτρης, Κατερίνα, Σοφία, Κώστας"),
    ("cp1254", "Çağla, Ayşe, Gökhan, İrem, Barış, Tuğba, Şule, Yiğit"),
    ("cp1255", "שרה, דוד, נועה, יוסף, תמר, אברהם, מיכל, איתי"),
    ("cp1256", "محمد, فاطمة, أحمد, مريم, يوسف, خديجة, عمر, ليلى"),
    ("cp1257", "Jānis, Līga, Mārtiņš, Kristīne, Ģirts, Zane, Kārlis, Elīna"),
    ("cp874", "สมชาย, สุดา, วิชัย, มาลี, ประเสริฐ, นภา, อนันต์, กาญจนา"),
    ("cp932 euc_jp", "佐藤さくら, 鈴木一郎, 高橋ゆい, 田中太郎, 伊藤はるか, 渡辺健, 山本あおい, 中村翔"),
    ("gbk", "王伟, 李娜, 张敏, 刘洋, 陈静, 杨丽, 赵强, 黄磊"),
    ("big5", "陳怡君, 林志明, 黃雅婷, 張家豪, 李淑芬, 王俊傑, 吳美玲, 劉建宏"),
    ("cp949", "김민준, 이서연, 박지훈, 최수빈, 정예준, 강하은, 조도윤, 윤지우"),
]
